#include "core/fit/contact/contact_fit.hpp"

#include "core/fit/contact/checks.hpp"

namespace hitlab::contact {

Result<std::vector<Shape>> fit_for_contact(const ColliderPtr& model, const FitOptions& options,
                                           const FitWatcher& watcher) {
    const ContactChecker checker(model, options.max_gap);
    std::vector<FitOptions> attempts{{.kind = ColliderKind::box}, {.kind = ColliderKind::hull}};
    for (int parts = 2; parts <= options.parts; parts *= 2)
        attempts.push_back({.kind = ColliderKind::hulls, .parts = parts, .effort = 0.2, .locked = options.locked});
    Result<std::vector<Shape>> result;
    for (const FitOptions& attempt : attempts) {
        result = fit(model, attempt, watcher);
        if (result && checker.check(make_collider(*result)).passes()) break;
    }
    return result;
}

}  // namespace hitlab::contact
