#pragma once

#include <memory>
#include <rubble/executor.hpp>

namespace rubble::threading {

/// An executor on plain threads. It has fewer than `threads` if the system refuses to start more.
std::shared_ptr<Executor> make_thread_pool(int threads);

}  // namespace rubble::threading
