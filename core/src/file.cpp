#include "core/file.hpp"

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <new>
#include <system_error>
#include <utility>

#include "core/random.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

namespace rubble {
namespace {

namespace fs = std::filesystem;

std::string last_cause() { return std::generic_category().message(errno); }

Error cannot(const char* verb, const fs::path& path, const std::string& cause) {
  return {path.string() + ": cannot " + verb + ": " + cause};
}

#ifdef _WIN32
// There, fopen() reads a name in the local code page, and may not know the mode "x".
std::FILE* open_to_read(const fs::path& path) { return _wfopen(path.c_str(), L"rb"); }
std::FILE* open_new(const fs::path& path) {
  const int file =
      _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return file < 0 ? nullptr : _fdopen(file, "wb");
}
#else
std::FILE* open_to_read(const fs::path& path) { return std::fopen(path.c_str(), "rb"); }
std::FILE* open_new(const fs::path& path) { return std::fopen(path.c_str(), "wbx"); }
#endif

struct Close {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

}  // namespace

Result<std::string> read_file(const fs::path& path, uint64_t most) try {
  const std::unique_ptr<std::FILE, Close> stream(open_to_read(path));
  if (!stream) return cannot("read", path, last_cause());
  std::error_code no_size;  // A pipe has none.
  const uintmax_t expected = fs::file_size(path, no_size);
  const auto too_large = [&] {
    return cannot("read", path, "it is over the limit of " + std::to_string(most >> 20) + " MiB");
  };
  if (!no_size && expected > most) return too_large();
  std::string content(no_size ? 4096 : expected + 1, '\0');
  size_t size = 0;
  while ((size += std::fread(&content[size], 1, content.size() - size, stream.get())) ==
         content.size()) {
    if (size > most) return too_large();
    content.resize(std::min<uint64_t>(2 * size, most + 1));
  }
  if (std::ferror(stream.get())) return cannot("read", path, last_cause());
  content.resize(size);
  return content;
} catch (const std::bad_alloc&) {
  return cannot("read", path, "it does not fit in memory");
}

Result<void> write_file(const fs::path& path, std::string_view content) {
  const auto file = OutputFile::create(path);
  if (!file) return file.error();
  if (auto written = (*file)->write(content); !written) return written;
  return (*file)->finish();
}

Result<std::unique_ptr<OutputFile>> OutputFile::create(const fs::path& path) {
  std::unique_ptr<OutputFile> file(new OutputFile);
  file->path_ = path;
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (fs::is_directory(status)) return cannot("write", path, "it is a folder");
  if (fs::is_other(status)) return cannot("write", path, "it is not an ordinary file");
  file->target_ = fs::canonical(path, missing);
  if (missing) file->target_ = path;

  // Opening fails on a name that is taken, so two writers never share one.
  Random names(uint64_t(std::chrono::system_clock::now().time_since_epoch().count()) ^
               reinterpret_cast<uintptr_t>(file.get()));
  for (;;) {
    const fs::path name =
        file->target_.parent_path() / (".rubble-" + std::to_string(names.bits()) + ".tmp");
    file->stream_ = open_new(name);
    if (file->stream_) {
      // Unbuffered, so that a full disk shows in write(), before any of a job's files is renamed.
      std::setvbuf(file->stream_, nullptr, _IONBF, 0);
      file->temporary_ = name;
      return file;
    }
    if (errno != EEXIST) return cannot("write", path, last_cause());
  }
}

Result<void> OutputFile::write(std::string_view bytes) {
  if (!status_ || bytes.empty()) return status_;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size())
    return fail(last_cause());
  return {};
}

Result<void> OutputFile::finish() {
  if (!status_) return status_;
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) return fail(last_cause());
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) return fail(error.message());
  temporary_.clear();
  status_ = cannot("write", path_, "it is already finished");
  return {};
}

Result<void> OutputFile::fail(const std::string& cause) {
  discard();
  return status_ = cannot("write", path_, cause);
}

void OutputFile::discard() {
  if (stream_) std::fclose(std::exchange(stream_, nullptr));
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(std::exchange(temporary_, {}), ignored);
}

}  // namespace rubble
