import { Group, Mesh, MeshLambertMaterial, PlaneGeometry } from 'three';

/** @import { Sphere } from 'three' */

/** How far the floor reaches, in radii of the focus. */
const REACH = 5;

const GRID = /* glsl */ `
  vec2 cells = vSpot / cellSize, width = fwidth(cells);
  vec2 apart = abs(fract(cells + 0.5) - 0.5) / width;
  float line = 1.0 - min(min(apart.x, apart.y), 1.0);
  diffuseColor.rgb *= 1.0 + 0.3 * line * smoothstep(0.3, 0.0, max(width.x, width.y));
  diffuseColor.a = pow(1.0 - smoothstep(0.1, 1.0, length(vSpot) / reach), 2.0);
`;

/** The plane y = 0 of its own frame, ruled in a power of ten of a metre. It fades with distance. */
export class Floor extends Group {
  #disc;
  #focus;

  /** @param {Sphere} focus */
  constructor(focus) {
    super();
    const reach = REACH * focus.radius, cellSize = 10 ** Math.round(Math.log10(focus.radius / 4));
    const material = new MeshLambertMaterial({ color: '#6c7078', transparent: true });
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, { reach: { value: reach }, cellSize: { value: cellSize } });
      shader.vertexShader = `varying vec2 vSpot;\n${shader.vertexShader}`
        .replace('#include <begin_vertex>', '$&\nvSpot = position.xz;');
      shader.fragmentShader =
        `varying vec2 vSpot;\nuniform float reach, cellSize;\n${shader.fragmentShader}`
          .replace('#include <color_fragment>', GRID);
    };
    this.#disc = new Mesh(new PlaneGeometry(2 * reach, 2 * reach).rotateX(-Math.PI / 2), material);
    this.#disc.receiveShadow = true;
    this.#disc.renderOrder = -1;
    this.#focus = focus;
    this.add(this.#disc);
  }

  /** Slides what is drawn of the plane under the focus. */
  center() {
    this.#disc.position.copy(this.worldToLocal(this.#focus.center.clone()).setY(0));
  }
}
