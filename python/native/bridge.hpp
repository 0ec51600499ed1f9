#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/base/progress.hpp"
#include "core/base/result.hpp"
#include "core/collider/collider.hpp"

// What the module's functions share. Arrays cross as plain buffers, which python/hitlab has checked and made
// contiguous, so the module works with any version of NumPy.

namespace hitlab::python {

namespace py = pybind11;

/// As OSError if a file could not be opened or written, and else as ValueError.
[[noreturn]] void raise(const Error& error);

template <class T>
T or_raise(Result<T> result) {
    if (!result) raise(result.error());
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// As Python warnings.
void warn(const std::vector<std::string>& warnings);

/// Runs `work` without the interpreter's lock, with at most `threads` threads. On Ctrl-C it cancels it, and raises.
void run_released(int threads, const std::function<void(Progress&)>& work);

template <class Work>
auto released(int threads, const Work& work) {
    std::invoke_result_t<Work, Progress&> result;
    run_released(threads, [&](Progress& progress) { result = work(progress); });
    return or_raise(std::move(result));
}

/// An array's memory as values of T. It keeps the array from being resized.
template <class T>
class View : public std::span<T> {
public:
    explicit View(const py::buffer& array) : info_(array.request(!std::is_const_v<T>)) {
        const auto bytes = static_cast<std::size_t>(info_.size * info_.itemsize);
        if (PyBuffer_IsContiguous(info_.view(), 'C') == 0 || bytes % sizeof(T) != 0)
            throw py::value_error("the array is not contiguous, or is of another type");
        std::span<T>::operator=({static_cast<T*>(info_.ptr), bytes / sizeof(T)});
    }

private:
    py::buffer_info info_;
};

template <class T>
py::bytearray bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A copy, whose coordinates and indices are checked.
Mesh mesh_from(const py::buffer& vertices, const py::buffer& triangles);

/// The index of `name` among `names`. `what` is the parameter, for the error.
std::size_t index_among(std::span<const std::string_view> names, const std::string& name, std::string_view what);
std::vector<ShapeType> shape_types_from(const std::vector<std::string>& names);

/// What python/hitlab holds of a collider.
struct Shared {
    ColliderPtr collider;
};

void bind_fitting(py::module_& module);
void bind_files(py::module_& module);
void bind_world(py::module_& module);

}  // namespace hitlab::python
