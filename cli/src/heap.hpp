#pragma once

namespace rubble::cli {

/// Has the C library keep freed memory, and ask for huge pages where the system gives them on
/// request. A fracture is many short stages with large arrays, and would otherwise spend a fifth
/// of its time in page faults. It does nothing with other libraries than glibc.
void prepare_heap_for_fracture();

}  // namespace rubble::cli
