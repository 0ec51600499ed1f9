#pragma once

#include "app/tools/tool.hpp"
#include "core/view/pick/picking.hpp"

namespace hitlab {

/// The other ways to hit-test, each tried beside the exact query.
class Trial {
public:
    enum class Method : std::uint8_t { exact, formula, screen, brute_force, depth };
    Method method = Method::exact;

    /// The exact query that the method is held against.
    [[nodiscard]] QueryKind reference() const {
        return method == Method::screen || method == Method::depth ? QueryKind::first : QueryKind::all;
    }
    [[nodiscard]] const char* hint() const;

    /// True if the user chose another method.
    bool choose_method();
    void edit_settings(Context& context);
    void describe(const Context& context) const;

    /// Through the pixel of the present view that `exact`'s ray goes through.
    void fire(Context& context, const Vec2& pixel, const TimedQuery& exact);
    /// Runs the latest again, after a change of the scene or the query.
    void repeat(Context& context, const TimedQuery& exact);
    void clear() { latest_.reset(); }
    [[nodiscard]] const QueryRequest* request() const { return latest_ ? &latest_->exact.request : nullptr; }
    /// What the method found, with the exact hit where there is one, and else the object's position.
    [[nodiscard]] TimedQuery answer(const Stage& stage) const;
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
        /// Of the picked object, for screen space.
        std::vector<Vec2> outline;
    };

    void run(Context& context, Outcome& outcome) const;
    void draw_tube(Sketch& sketch, const Ray& ray) const;

    double threshold_ = 10;
    FormulaForm form_ = FormulaForm::plain;
    std::optional<Outcome> latest_;
};

}  // namespace hitlab
