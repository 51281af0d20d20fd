// Errors, executors and materials.
#include <atomic>
#include <exception>
#include <new>

#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_error {
  std::string message;
};

namespace {

/// Stands for the error that there was no memory to make. It is never read through or written.
rubble_error* out_of_memory() {
  alignas(rubble_error) static const char kMarker = 0;
  return reinterpret_cast<rubble_error*>(const_cast<char*>(&kMarker));
}

class HostExecutor final : public Executor {
 public:
  HostExecutor(int threads, rubble_run_tasks* run, void* user)
      : threads_(threads), run_(run), user_(user) {}

  int thread_count() const override { return threads_; }

  void run(int count, const std::function<void(int)>& task) override {
    Job job{task};
    run_(user_, count, run_task, &job);
    if (job.failed) std::rethrow_exception(job.failure);
  }

 private:
  struct Job {
    const std::function<void(int)>& task;
    std::atomic<bool> failed = false;
    std::exception_ptr failure{};  ///< Carried past the host's frames.
  };

  static void run_task(void* pointer, int index) noexcept {
    Job& job = *static_cast<Job*>(pointer);
    try {
      job.task(index);
    } catch (...) {
      if (!job.failed.exchange(true)) job.failure = std::current_exception();
    }
  }

  int threads_;
  rubble_run_tasks* run_;
  void* user_;
};

constexpr auto kMaterial =
    MEMBERS(m.density, m.friction, m.restitution, m.tension, m.shear, m.compression,
            m.young_modulus, m.rolling_resistance, m.grain.tension, m.grain.compression,
            m.grain.young_modulus, m.grain.direction, m.tag);

}  // namespace

DEFAULTS(rubble_material) { return convert<rubble_material>(Material{}, kMaterial); }

namespace rubble::c_api {

void refuse(const char* name, const char* fault) { throw Refusal{std::string(name) + ' ' + fault}; }

rubble_error* caught() noexcept try {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return new rubble_error{refusal.message};
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::exception& exception) {
    return new rubble_error{exception.what()};
  } catch (...) {
    return new rubble_error{"an exception of an unknown kind was thrown"};
  }
} catch (const std::bad_alloc&) {
  return out_of_memory();
}

void check_size(size_t size, size_t known, const char* name) {
  if (size < sizeof size || size % alignof(size_t) != 0) refuse(name, "has no valid struct_size");
  if (size > known) refuse(name, "has a struct_size that is not set, or is from a newer rubble");
}

std::filesystem::path path_of(const char* path) {
  const std::string_view text = &NEED(path);
  return std::u8string(text.begin(), text.end());
}

Material material_of(const rubble_material* material, const Material& otherwise) {
  return material ? convert<Material>(READ(material), kMaterial) : otherwise;
}

}  // namespace rubble::c_api

const char* rubble_version() { return RUBBLE_VERSION; }

const char* rubble_error_message(const rubble_error* error) {
  return !error ? "" : error == out_of_memory() ? "out of memory" : error->message.c_str();
}

void rubble_error_free(rubble_error* error) {
  if (error != out_of_memory()) delete error;
}

rubble_error* rubble_executor_create(int threads, rubble_executor** executor) {
  return create(executor, [&] {
    if (threads < 0) refuse("threads", "is negative");
    return make_executor(threads);
  });
}

rubble_error* rubble_executor_wrap(int threads, rubble_run_tasks* run, void* user,
                                   rubble_executor** executor) {
  return create(executor, [&] {
    if (threads < 1) refuse("threads", "must be at least 1");
    return std::make_shared<HostExecutor>(threads, &NEED(run), user);
  });
}

void rubble_executor_free(rubble_executor* executor) { delete executor; }

rubble_error* rubble_material_stock(const char* name, rubble_material* material) {
  return guard([&] {
    const auto found = std::ranges::find(materials::stock, &NEED(name), &materials::Named::name);
    if (found == materials::stock.end()) refuse(name, "is not a stock material");
    WRITE(material, convert<rubble_material>(found->material, kMaterial));
  });
}
