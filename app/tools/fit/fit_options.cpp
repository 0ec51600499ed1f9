#include "app/tools/fit/fit_options.hpp"

#include "app/tools/fit/collider_picker.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {
namespace {

void edit_optional_share(const char* title, const char* label, std::optional<double>& value, double initial,
                         std::string_view tip) {
    bool wanted = value.has_value();
    if (ui::toggle(title, wanted, tip)) value = wanted ? std::optional(initial) : std::nullopt;
    double percent = 100 * value.value_or(0);
    if (value && ui::number(label, percent, "%", {0, 100}, {}, 0.05)) value = percent / 100;
}

void edit_shapes(std::vector<ShapeType>& chosen) {
    const std::vector defaults(default_contact_shapes.begin(), default_contact_shapes.end());
    std::vector<ShapeType> shapes = chosen.empty() ? defaults : chosen;
    constexpr std::array<std::pair<ShapeType, const char*>, 5> offered{{{ShapeType::box, "Boxes##allowed"},
                                                                        {ShapeType::hull, "Hulls##allowed"},
                                                                        {ShapeType::sphere, "Spheres##allowed"},
                                                                        {ShapeType::capsule, "Capsules##allowed"},
                                                                        {ShapeType::cylinder, "Cylinders##allowed"}}};
    for (std::size_t i = 0; i < offered.size(); ++i) {
        const auto& [type, label] = offered[i];
        if (i % 3 > 0) ImGui::SameLine(ui::px(10 + 92.0 * static_cast<double>(i % 3)));
        bool allowed = std::ranges::count(shapes, type) > 0;
        const char* tip =
            type == ShapeType::cylinder ? "Godot and MuJoCo have them. Unity and Unreal get hulls instead." : "";
        if (!ui::toggle(label, allowed, tip)) continue;
        if (allowed) shapes.push_back(type);
        if (!allowed && shapes.size() > 1) std::erase(shapes, type);
        chosen = shapes;
    }
}

}  // namespace

void AdvancedFitOptions::draw(Fitter& fitter, const AssetPtr& model) {
    if (ColliderChoice::of(fitter.options).is_for_shots()) {
        draw_for_shots(fitter, model);
    } else {
        edit_shapes(fitter.options.shapes);
        ui::slider("Max parts", fitter.options.parts, 1, FitOptions::max_parts, "It uses as few as pass the checks.",
                   true);
    }
    ui::integer("Hull vertices", fitter.options.hull_vertices, FitOptions::min_hull_vertices,
                FitOptions::max_hull_vertices, "The maximum number of vertices of each hull.");
}

void AdvancedFitOptions::draw_for_shots(Fitter& fitter, const AssetPtr& model) {
    FitOptions& options = fitter.options;
    ui::toggle("Enclose", options.enclose, "Leave no point of the model outside, so that no shot passes through.");
    // The symmetry test is slow on a large model, so there it is left to the fit.
    if (std::exchange(symmetry_tested_on_, model).lock() != model)
        is_symmetric_ = model->model().mesh.triangles.size() > 150'000 || has_mirror_symmetry(model->surface());
    options.symmetric &= is_symmetric_;
    ImGui::SameLine(0, ui::px(18));
    ImGui::BeginDisabled(!is_symmetric_);
    ui::toggle("Symmetric", options.symmetric,
               is_symmetric_ ? "Make the parts mirror images of each other." : "This model is not symmetric.");
    ImGui::EndDisabled();

    edit_optional_share("Use the fewest parts", "To reach", fitter.goal.agreement, 0.9,
                        "Use the fewest parts that reach a target agreement.");
    edit_optional_share("Bound the leak", "To at most", fitter.goal.max_leak, 0.01,
                        "The share of shots that hit the collider late or never.");
    ui::toggle("Choose the cheapest kind", fitter.goal.any_kind,
               "Choose the cheapest kind of collider that meets these goals.");
    double tolerance = options.tolerance > 0 ? options.tolerance : default_tolerance * model->bounds().diagonal();
    if (ui::number("Tolerance", tolerance, "m", {0, 1e9},
                   "How far apart two hits may be and still agree. 0 restores 2% of the model's diagonal."))
        options.tolerance = tolerance;
}

}  // namespace hitlab
