// Whole numbers that change from frame to frame, as exporters/src/page/series.cpp writes them.

export class Series {
  #blocks;
  #framesPerBlock;
  #guessesChange;
  /** The values, then their last changes. */
  #state;
  /** @type {Int32Array[]} The state before each block that has been reached. */
  #starts = [];
  #frame = -1;
  #offset = 0;

  /**
   * @param {ArrayBuffer[]} blocks
   * @param {number} framesPerBlock
   * @param {number} size How many numbers a frame has.
   * @param {'same value' | 'same change'} guess
   */
  constructor(blocks, framesPerBlock, size, guess) {
    this.size = size;
    this.#blocks = blocks.map((block) => new Uint8Array(block));
    this.#framesPerBlock = framesPerBlock;
    this.#guessesChange = guess === 'same change';
    this.#state = new Int32Array(this.#guessesChange ? 2 * size : size);
  }

  /**
   * The result lasts until the next call.
   * @param {number} frame
   */
  at(frame) {
    const block = Math.min(Math.floor(frame / this.#framesPerBlock), this.#starts.length - 1);
    const before = block * this.#framesPerBlock - 1;
    if (frame < this.#frame || before > this.#frame) {
      this.#state.set(this.#starts[block]);
      this.#frame = before;
    }
    while (this.#frame < frame) this.#advance();
    return this.#state.subarray(0, this.size);
  }

  #advance() {
    const block = Math.floor(++this.#frame / this.#framesPerBlock);
    const state = this.#state, bytes = this.#blocks[block], size = this.size;
    if (this.#frame % this.#framesPerBlock === 0) {
      this.#starts[block] ??= state.slice();
      this.#offset = 0;
    }
    const corrected = this.#guessesChange ? size : 0;
    for (let i = 0; i < size; ++i) {
      const miss = this.#varint(bytes);
      if (miss === 0) i += this.#varint(bytes);
      else state[corrected + i] += (miss >>> 1) ^ -(miss & 1);
    }
    if (this.#guessesChange) for (let i = 0; i < size; ++i) state[i] += state[size + i];
  }

  /** @param {Uint8Array} bytes */
  #varint(bytes) {
    for (let number = 0, shift = 0; ; shift += 7) {
      const byte = bytes[this.#offset++];
      number |= (byte & 127) << shift;
      if (!(byte & 128)) return number;
    }
  }
}
