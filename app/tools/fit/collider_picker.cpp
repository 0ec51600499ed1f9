#include "app/tools/fit/collider_picker.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// The labels and tooltips, in the order of ColliderKind. The labels match the names in files and commands.
constexpr std::array<ui::Choice, collider_kind_names.size()> kind_choices{{
    {"None", "Remove the collider. Casts pass through."},
    {"Sphere", "The smallest sphere round the model."},
    {"Capsule", "A tight capsule round the model."},
    {"Box", "A tight box round the model."},
    {"Hull", "The convex hull: like shrink-wrap, it closes holes and dents."},
    {"Mesh", "The model's own triangles. Exact, and hollow."},
    {"Primitives", "Boxes, capsules and spheres, mixed: cheap in every engine."},
    {"Boxes", "Only boxes."},
    {"Capsules", "Only capsules."},
    {"Spheres", "Only spheres."},
    {"Hulls", "A convex decomposition: the closest solid fit."},
    {"Simplified", "One mesh with fewer triangles."},
}};

const ui::Choice& choice_for(ColliderKind kind) {
    return kind_choices[static_cast<std::size_t>(kind)];
}

std::optional<ColliderChoice> pick_for_shots(const std::optional<ColliderChoice>& current) {
    const bool is_chosen = current && current->is_for_shots();
    const std::string label = is_chosen ? fmt::format("Shots: {}", choice_for(current->kind).label) : "For shots";
    if (!ui::begin_drop_down("For shots", label, is_chosen,
                             "Many parts that follow the model closely, so that rays land where they would on it."))
        return std::nullopt;
    std::optional<ColliderChoice> picked;
    for (const ColliderKind kind : {ColliderKind::primitives, ColliderKind::boxes, ColliderKind::capsules,
                                    ColliderKind::spheres, ColliderKind::hulls, ColliderKind::simplified}) {
        if (ui::selectable(choice_for(kind).label, is_chosen && current->kind == kind))
            picked = ColliderChoice::of(kind);
        ui::tooltip(choice_for(kind).tip);
    }
    ImGui::EndPopup();
    return picked;
}

std::optional<ColliderChoice> pick_one_shape(const std::optional<ColliderChoice>& current) {
    constexpr std::array kinds{ColliderKind::box,  ColliderKind::sphere, ColliderKind::capsule,
                               ColliderKind::hull, ColliderKind::mesh,   ColliderKind::none};
    std::vector<ui::Choice> buttons;
    int chosen = -1;
    for (const ColliderKind kind : kinds) {
        if (current && !current->is_for_contact && current->kind == kind) chosen = static_cast<int>(buttons.size());
        buttons.push_back(choice_for(kind));
    }
    const std::optional<int> pressed = ui::choice_row(buttons, chosen);
    return pressed ? std::optional(ColliderChoice::of(kinds[*pressed])) : std::nullopt;
}

void edit_optional_share(const char* title, const char* label, std::optional<double>& value, double initial,
                         std::string_view tip) {
    bool wanted = value.has_value();
    if (ui::toggle(title, wanted, tip)) value = wanted ? std::optional(initial) : std::nullopt;
    double percent = 100 * value.value_or(0);
    if (value && ui::number(label, percent, "%", {0, 100}, {}, 0.05)) value = percent / 100;
}

void describe_scope(const Document& document, FitScope scope) {
    const Scene& scene = document.scene();
    if (scope == FitScope::everything)
        return ui::text(fmt::format("For all {}", counted(scene.size(), "object")), palette::muted);
    if (document.active() == no_object) return ui::text("Click an object to select it.", palette::muted);
    const Object& object = scene[document.active()];
    const std::size_t others = document.selection().size() - 1;
    const std::string size = object.collider.shape ? ", " + format_bytes(object.collider.shape->bytes()) : "";
    const std::string name =
        ui::shortened(object.name, ImGui::GetContentRegionAvail().x - ui::px(others > 0 ? 200 : 130));
    ui::figure(others > 0 ? fmt::format("{} and {} more", name, with_commas(others)) : name,
               object.model || object.collider.shape ? object.collider.description() + size : "a group");
}

void offer_own_collider(const Object& object, Fitter& fitter) {
    const std::optional<ObjectCollider> own = own_collider_of(object);
    const auto has_own = [](const FileNode& node) { return !node.collider.kind && node.collider.shape; };
    const bool is_root_of_some =
        object.node && object.node->is_root() && std::ranges::any_of(object.node->file->nodes(), has_own);
    if ((own || is_root_of_some) &&
        ui::button("The file's own",
                   "The colliders that the model's file gives it. They follow the file when it changes.",
                   own == object.collider ? ui::Emphasis::chosen : ui::Emphasis::plain, -1))
        fitter.restore_own(fitter.scope);
}

}  // namespace

bool edit_shapes(std::vector<ShapeType>& chosen, std::span<const ShapeType> defaults) {
    std::vector<ShapeType> shapes = chosen.empty() ? std::vector(defaults.begin(), defaults.end()) : chosen;
    constexpr std::array<std::pair<ShapeType, ui::Choice>, 6> offered{{
        {ShapeType::box, {"Boxes##allowed"}},
        {ShapeType::hull, {"Hulls##allowed"}},
        {ShapeType::sphere, {"Spheres##allowed"}},
        {ShapeType::capsule, {"Capsules##allowed"}},
        {ShapeType::cylinder,
         {"Cylinders##allowed", "Godot and MuJoCo have them. Unity and Unreal get hulls instead."}},
        {ShapeType::mesh, {"Mesh##allowed", "For terrain, roads and other scenery that convex parts do not suit."}},
    }};
    bool changed = false;
    for (std::size_t i = 0; i < offered.size(); ++i) {
        const auto& [type, words] = offered[i];
        if (type == ShapeType::mesh && std::ranges::count(defaults, type) == 0) continue;
        if (i % 3 > 0) ImGui::SameLine(ui::px(10 + 92.0 * static_cast<double>(i % 3)));
        bool allowed = std::ranges::count(shapes, type) > 0;
        if (!ui::toggle(words.label, allowed, words.tip)) continue;
        if (allowed) shapes.push_back(type);
        if (!allowed && shapes.size() > 1) std::erase(shapes, type);
        chosen = std::ranges::is_permutation(shapes, defaults) ? std::vector<ShapeType>() : shapes;
        changed = true;
    }
    return changed;
}

bool edit_left_out(std::vector<std::string>& names) {
    // While it is typed in, the field has its own copy of the text.
    std::string text = join(names, ", ");
    static std::string typed;
    ui::row_label("Leave out",
                  "Nodes and materials that get no collider, with commas between them. * stands for any text.");
    if (ui::text_field("Leave out", text, "such as leaves*")) typed = text;
    if (!ImGui::IsItemDeactivatedAfterEdit() || listed_names(typed) == names) return false;
    names = listed_names(typed);
    return true;
}

bool edit_body(std::optional<BodyType>& body) {
    constexpr std::array<ui::Choice, 4> bodies{
        {{"Any", "As the export says, which is static unless you choose otherwise."},
         {"Static", "It never moves, so it may get a triangle mesh."},
         {"Moving", "A rigid body. It gets only solid parts."},
         {"Trigger", "It reports what enters it. It gets only solid parts."}}};
    ui::row_label("Body");
    const int current = body ? 1 + static_cast<int>(*body) : 0;
    const int pressed = ui::choice_row(bodies, current).value_or(current);
    body = pressed == 0 ? std::nullopt : std::optional(static_cast<BodyType>(pressed - 1));
    return pressed != current;
}

bool edit_player(PlayerCapsule& player) {
    if (!ui::begin_drop_down(
            "Player", fmt::format("Player: {} by {}", format_metres(2 * player.radius), format_metres(player.height)),
            false, "Who has to get through doors and up stairs."))
        return false;
    bool settled = false;
    const auto edit = [&](const char* label, double& value, std::string_view unit, ui::Range range) {
        ui::number(label, value, unit, range);
        settled |= ImGui::IsItemDeactivatedAfterEdit();
    };
    ImGui::Dummy({ui::px(220), 0});
    edit("Radius", player.radius, "m", {0.01, player.height / 2});
    edit("Height", player.height, "m", {std::max(2 * player.radius, player.step), 100});
    edit("Step", player.step, "m", {0, player.height});
    edit("Slope", player.slope, "°", {0, PlayerCapsule::steepest});
    ImGui::EndPopup();
    return settled;
}

std::optional<ColliderChoice> pick_collider(const std::optional<ColliderChoice>& current) {
    std::optional<ColliderChoice> picked;
    if (ui::button("For contact", "The fewest parts that things can touch, stand on and pass as they would the model.",
                   current && current->is_for_contact ? ui::Emphasis::chosen : ui::Emphasis::plain, -0.5F))
        picked = ColliderChoice{};
    ImGui::SameLine(0, ui::px(3));
    if (const auto kind = pick_for_shots(current)) picked = kind;
    if (const auto kind = pick_one_shape(current)) picked = kind;
    return picked;
}

void draw_collider_choice(Context& context, Fitter& fitter) {
    const Scene& scene = context.scene();
    const ObjectId active = context.document.active();
    describe_scope(context.document, fitter.scope);
    if (scene.size() > 1)
        ui::choice(fitter.scope, {{"Selection", "Only the selected objects."},
                                  {"With children", "The selected objects and all below them."},
                                  {"Everything", "Every object in the scene."}});
    const bool has_model = active != no_object && scene[active].model;
    ImGui::BeginDisabled(fitter.scope != FitScope::everything && active == no_object);
    const auto picked = pick_collider(has_model ? fitter.choice_of(scene[active].collider) : std::nullopt);
    ImGui::EndDisabled();
    if (picked) {
        // One shape has no settings, so the Fit button goes on to do what it did.
        const FitOptions before = fitter.options;
        picked->apply_to(fitter.options);
        fitter.fit(fitter.scope);
        if (!picked->is_for_contact && !picked->is_for_shots()) fitter.options = before;
    }
    if (active != no_object) offer_own_collider(scene[active], fitter);
}

bool edit_gap(double& gap, double default_gap, const char* id) {
    constexpr std::string_view tip =
        "The widest gap that may open between the collider and the model. The larger it is, the fewer parts it takes. "
        "Slide it, or type a length such as 5 mm.";
    ImGui::AlignTextToFramePadding();
    ui::text("Ignore detail under", palette::muted);
    ui::tooltip(tip);
    ImGui::SameLine();
    const float auto_width = ui::px(46);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - auto_width - ui::px(3));
    double shown = gap > 0 ? gap : default_gap;
    bool settled = ui::length_field(id, shown, "per model");
    ui::tooltip(tip);
    if (settled) gap = shown;
    ImGui::SameLine(0, ui::px(3));
    ImGui::PushID(id);
    if (ui::button("Auto", "7.5% of the model's diagonal, and at most 30 cm.",
                   gap > 0 ? ui::Emphasis::plain : ui::Emphasis::chosen, auto_width))
        settled = std::exchange(gap, 0) > 0;
    // The slider runs from far finer than anyone needs to a gap at which one shape fits any model.
    const double middle = default_gap > 0 ? default_gap : 0.1;
    const ui::SliderResult slid = ui::length_slider("Detail", shown, {middle / 50, middle * 5});
    if (slid.moved) gap = shown;
    ImGui::PopID();
    return settled || slid.released;
}

bool edit_size_limit(FitOptions& options) {
    if (options.kind == ColliderKind::simplified && !ColliderChoice::of(options).is_for_contact)
        return ui::slider("Triangles", options.triangles, 1, FitOptions::max_triangles,
                          "The maximum number of triangles.", true);
    return ui::slider("Max parts", options.parts, 1, FitOptions::max_parts,
                      "The maximum number of parts. A part that does not help is dropped.", true);
}

void draw_shape_legend() {
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    for (std::size_t i = 0; i < shape_type_names.size(); ++i) {
        const float width = ui::px(21) + ImGui::CalcTextSize(shape_type_names[i].data()).x;
        if (i > 0 && ImGui::GetItemRectMax().x + width <= right) ImGui::SameLine(0, ui::px(9));
        ui::swatch(palette::of(static_cast<ShapeType>(i)));
        ui::text(shape_type_names[i], palette::muted);
    }
}

void AdvancedFitOptions::draw(Fitter& fitter, const AssetPtr& model) {
    if (ColliderChoice::of(fitter.options).is_for_shots()) {
        draw_for_shots(fitter, model);
    } else {
        edit_shapes(fitter.options.shapes);
        ui::slider("Max parts", fitter.options.parts, 1, FitOptions::max_parts, "It uses as few as pass the checks.",
                   true);
    }
    edit_left_out(fitter.leave_out);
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
