#include "app/shell/collider_panel.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"

namespace hitlab {
namespace {

/// In the order of ColliderKind.
constexpr std::array<ui::Choice, collider_kind_names.size()> kind_buttons{{
    {"None", "Remove the collider. Casts pass through."},
    {"Sphere", "The smallest sphere round the model."},
    {"Capsule", "A tight capsule round the model."},
    {"Box", "A tight box round the model, turned to fit."},
    {"Hull", "The convex hull: like shrink-wrap, it closes holes and dents."},
    {"Mesh", "The model's own triangles. Exact, and hollow."},
    {"Mixed", "Up to 16 boxes, capsules and spheres. The Fit tool has more choices."},
    {"Boxes", "Up to 16 boxes."},
    {"Capsules", "Up to 16 capsules."},
    {"Spheres", "Up to 16 spheres."},
    {"Hulls", "Up to 16 convex hulls."},
    {"Simple", "The mesh, simplified to 500 triangles."},
}};

void draw_legend() {
    constexpr std::array<const char*, palette::shapes.size()> names{"sphere", "capsule", "box", "hull", "mesh"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, ui::px(9));
        ui::swatch(palette::shapes[i]);
        ui::text(names[i], palette::muted);
    }
}

}  // namespace

void ColliderPanel::draw(Context& context, ColliderStyle& style) {
    const Document& document = context.document;
    const Scene& scene = context.scene();
    const ObjectId active = document.active();
    ui::choice(scope_, {{"Selection", "Only the selected objects."},
                        {"With children", "The selected objects and all below them."},
                        {"Everything", "Every object in the scene."}});

    int current = -1;
    if (scope_ == Scope::everything) {
        ui::text(fmt::format("Give all {} a:", counted(scene.size(), "object")), palette::muted);
    } else if (active == no_object) {
        ui::text("Click an object to select it.", palette::muted);
    } else {
        const Object& object = scene[active];
        const std::size_t others = document.selection().size() - 1;
        const std::string size = object.collider.shape ? ", " + format_bytes(object.collider.shape->bytes()) : "";
        ui::figure(others > 0 ? fmt::format("{} and {} more", object.name, with_commas(others)) : object.name,
                   object.model || object.collider.shape ? object.collider.description() + size : "a group");
        if (object.model && object.collider.kind) current = static_cast<int>(*object.collider.kind);
    }

    ImGui::BeginDisabled(scope_ != Scope::everything && active == no_object);
    const std::optional<int> pressed = ui::choices(kind_buttons, current, 4);
    ImGui::EndDisabled();
    if (pressed) {
        // A group has no model of its own, so it can only mean its children.
        const bool descends = scope_ == Scope::subtree || (active != no_object && !scene[active].model);
        const std::vector<ObjectId> ids = scope_ == Scope::everything ? scene.all()
                                          : descends                  ? scene.subtrees(document.selection())
                                                                      : document.selection();
        context.edits.set_colliders(ids, static_cast<ColliderKind>(*pressed));
    }

    if (active != no_object && scene[active].model && !scene[active].model->model().collision_meshes.empty() &&
        ui::button("The model's own collision meshes", "Those that its file names UCX_, UBX_, USP_ or UCP_.",
                   ui::Emphasis::plain, -1)) {
        const auto shapes = embedded_shapes(scene[active].model->model());
        shapes ? context.edits.set_parts("Use collision meshes", active, make_collider(*shapes))
               : context.notices.tell(Notice::Level::error, shapes.error().message);
    }
    ImGui::Separator();
    ui::choice(style, {{"Hidden", "Do not draw colliders."},
                       {"Wireframe", "Draw their edges."},
                       {"Shells", "Draw their edges and a tinted skin."}});
    draw_legend();
}

}  // namespace hitlab
