#pragma once

#include "app/tools/tool.hpp"
#include "core/view/pick/picking.hpp"

namespace hitlab {

/// Runs an alternative hit-test method, and compares its result with the exact query's.
class MethodComparison {
public:
    enum class Method : std::uint8_t { exact, formula, screen, brute_force, depth };
    Method method = Method::exact;

    /// Returns the kind of exact query that the method is compared with.
    [[nodiscard]] QueryKind reference() const {
        return method == Method::screen || method == Method::depth ? QueryKind::first : QueryKind::all;
    }
    [[nodiscard]] const char* hint() const;

    /// Returns true if the user chose another method.
    bool choose_method();
    void edit_settings(Context& context);
    void describe(const Context& context) const;

    /// Runs the method. `pixel` is where the ray of `exact` passes through the current view.
    void fire(Context& context, const Vec2& pixel, const TimedQuery& exact);
    /// Runs the latest test again, after a change to the scene or the query.
    void repeat(Context& context, const TimedQuery& exact);
    void clear() { latest_.reset(); }
    [[nodiscard]] const QueryRequest* request() const { return latest_ ? &latest_->exact.request : nullptr; }
    /// Returns the method's hits. Each is the exact hit if there is one, or else lies at the object's position.
    [[nodiscard]] TimedQuery result_as_query(const Stage& stage) const;
    [[nodiscard]] const char* name() const;

    void draw(const Context& context, Sketch& sketch) const;

private:
    struct Outcome {
        View view;
        Vec2 pixel;
        TimedQuery exact;
        std::vector<ObjectId> hits;
        double seconds = 0;
        Disagreement disagreement;
        /// The picked object's outline, for the screen-space method.
        std::vector<Vec2> outline;
    };

    void run(Context& context, Outcome& outcome) const;
    void draw_tube(Sketch& sketch, const Ray& ray) const;

    double threshold_ = 10;
    FormulaForm form_ = FormulaForm::plain;
    std::optional<Outcome> latest_;
};

}  // namespace hitlab
