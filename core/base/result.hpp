#pragma once

#include <fmt/core.h>
#include <cassert>
#include <cstdint>
#include <string_view>

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace hitlab {

/// Tells apart the failures that a caller can recover from.
enum class ErrorCode : std::uint8_t {
    other,
    too_deep,  ///< A model's nodes are nested too deep for a scene. It can still be loaded as one object.
};

/// Why something failed, in words for the user: the file, the line or field, and the cause.
struct Error {
    std::string message;
    ErrorCode code = ErrorCode::other;
};

/// A value, or the reason that there is none. Bad data gives an Error; a caller's mistake asserts.
template <class T = void>
using Result = tl::expected<T, Error>;

template <class... Args>
[[nodiscard]] tl::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
    return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
[[nodiscard]] tl::unexpected<Error> fail_with(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...), code});
}

/// Passes an error on, with its place as a prefix.
[[nodiscard]] inline tl::unexpected<Error> fail_in(std::string_view place, const Error& error) {
    return tl::unexpected(Error{fmt::format("{}: {}", place, error.message), error.code});
}

}  // namespace hitlab

/// Returns from the calling function with the error of `result`, if it holds one.
#define HITLAB_CHECK(result)                                                                     \
    do {                                                                                         \
        if (const auto& checked_ = (result); !checked_) return tl::unexpected(checked_.error()); \
    } while (false)

/// Declares `name` as the value of `result`, or returns its error.
#define HITLAB_TRY(name, result)   \
    auto name##_result = (result); \
    HITLAB_CHECK(name##_result);   \
    auto& name = *name##_result  // NOLINT(bugprone-macro-parentheses): a declared name
