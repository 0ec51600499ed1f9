#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/ops/export.hpp"
#include "core/ops/fit.hpp"
#include "core/ops/robot.hpp"
#include "core/ops/score.hpp"

// Helpers that the module's functions share. Arrays are passed as plain buffers, which python/hitlab has checked and
// made contiguous, so the module works with any version of NumPy.

namespace hitlab::python {

namespace py = pybind11;

/// Raises OSError if a file could not be opened or written, and else ValueError.
[[noreturn]] void raise(const Error& error);

template <class T>
T or_raise(Result<T> result) {
    if (!result) raise(result.error());
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Issues each warning as a UserWarning.
void warn(const std::vector<std::string>& warnings);
void warn_of_shortfall(const std::string& shortfall);

/// Runs `work` with the GIL released, on at most `threads` threads. Ctrl-C cancels it and raises KeyboardInterrupt.
void run_released(int threads, const std::function<void(Progress&)>& work);

template <class Work>
auto released(int threads, const Work& work) {
    std::invoke_result_t<Work, Progress&> result;
    run_released(threads, [&](Progress& progress) { result = work(progress); });
    return or_raise(std::move(result));
}

/// Views an array's memory as values of T, and keeps the array from being resized.
template <class T>
class ArrayView : public std::span<T> {
public:
    explicit ArrayView(const py::buffer& array) : info_(array.request(!std::is_const_v<T>)) {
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

/// Copies a mesh, and checks its coordinates and indices.
Mesh mesh_from(const py::buffer& vertices, const py::buffer& triangles);

/// Wraps a mesh in an asset that has no file.
AssetPtr asset_from(Mesh mesh);

/// Options as the command line takes them: names and values as text. A flag has an empty value.
using Arguments = std::vector<std::pair<std::string, std::string>>;

/// Sets a table's options, and warns of those that have no effect.
void set_options(ops::Options& table, const Arguments& arguments);
/// Spells the names of the table's options in a message as Python's keywords: max_gap for --max-gap.
std::string with_keywords(std::string message, const ops::Options& table);

/// Runs a job of core/ops with these options, and returns its report. A shortfall is a ShortfallWarning.
/// `adjust` runs once the options are set.
template <class Request>
auto run_job(Request request, const Arguments& arguments, void (*adjust)(Request&) = nullptr) {
    ops::Options table;
    request.declare(table);
    set_options(table, arguments);
    if (adjust) adjust(request);
    auto report = released(0, [&](Progress& progress) {
        return ops::run(request, &progress).map_error([&](const Error& error) {
            return Error{with_keywords(error.message, table)};
        });
    });
    if (!report.shortfall.empty()) warn_of_shortfall(report.shortfall);
    return report;
}

struct ColliderHandle {
    ColliderPtr collider;
};

void bind_fitting(py::module_& module);
void bind_files(py::module_& module);
void bind_world(py::module_& module);

}  // namespace hitlab::python
