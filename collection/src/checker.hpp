#pragma once

#include <cstddef>
#include <rubble/result.hpp>
#include <string>
#include <string_view>

namespace rubble::checks {

/// Keeps the first fault that it is told of.
class Checker {
 public:
  bool ok() const { return result_.ok(); }
  const Result<void>& result() const { return result_; }

  void fail(std::string message) {
    if (ok()) result_ = Error{std::move(message)};
  }

  /// Fails with, for instance, "piece 7 has no hull".
  void require(bool holds, std::string_view row, size_t index, std::string_view fault) {
    if (!holds) [[unlikely]]
      fail(std::string(row) + " " + std::to_string(index) + " " + std::string(fault));
  }

  template <class Rows, class Test>
  void require_each(const Rows& rows, std::string_view row, std::string_view fault, Test test) {
    for (size_t i = 0; i < rows.size(); ++i)
      if (!test(rows[i])) return require(false, row, i, fault);
  }

  /// Fails with, for instance, "there are 5 normals for 8 vertices".
  void require_count(size_t count, std::string_view things, size_t owner_count,
                     std::string_view owners) {
    if (count != owner_count)
      fail("there are " + std::to_string(count) + " " + std::string(things) + " for " +
           std::to_string(owner_count) + " " + std::string(owners));
  }

 private:
  Result<void> result_;
};

}  // namespace rubble::checks
