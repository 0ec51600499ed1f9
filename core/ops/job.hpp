#pragma once

#include "core/base/parallel.hpp"
#include "core/io/json.hpp"
#include "core/ops/doubts.hpp"
#include "core/ops/options.hpp"

// core/ops has one request, one run() and one report for each job. A request's declare() lists its fields, and its
// check() holds them to their ranges and to each other; run() calls it first. The command line, the window, Python and
// a batch only fill in requests and show reports, so they accept, refuse and answer alike.

namespace hitlab::ops {

/// What every job reports besides its result. A job that has no result returns an Error instead.
struct Report {
    std::vector<std::string> warnings;
    /// How the result misses what was asked for. Empty if it does not.
    std::string shortfall;

    void warn(std::span<const std::string> more) { warnings.insert(warnings.end(), more.begin(), more.end()); }
};

/// The model that a job works on: a file to read, or an asset that is loaded already.
struct ModelInput {
    Path path;
    AssetPtr asset;
    /// Called with each doubt about the file as soon as it is read, before the work. Without it, doubts are warnings.
    std::function<void(const std::string&)> on_doubt;

    /// Returns `asset`, or else reads the file and adds its warnings to `report`.
    [[nodiscard]] Result<AssetPtr> load(const ImportOptions& import, Report& report) const;
    /// Puts the file's name, if there is one, before a message.
    [[nodiscard]] std::string about(std::string_view message) const;
    template <class T>
    [[nodiscard]] Result<T> about(Result<T> result) const {
        return result ? std::move(result) : fail("{}", about(std::string_view(result.error().message)));
    }
};

/// Checks a request, and then returns what `work` does, with at most `request.threads` threads.
template <class Request, class Work>
auto check_and_run(const Request& request, const Work& work) -> decltype(work()) {
    HITLAB_CHECK(request.check());
    decltype(work()) result;
    with_threads(request.threads, [&] { result = work(); });
    return result;
}

}  // namespace hitlab::ops
