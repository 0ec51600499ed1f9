#include "app/tools/hitboxes/views.hpp"

#include "app/tools/fit/collider_view.hpp"
#include "app/ui/widgets.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// Draws a section with a checkbox for each name. Returns whether the user changed which are `unticked`.
bool tick_list(const char* title, const std::vector<std::string>& names, std::vector<std::string>& unticked,
               const char* note, const std::function<std::string(int)>& label_of = {}) {
    if (names.empty()) return false;
    const bool is_open = ui::section(
        fmt::format("{}: {} of {}###{}", title, names.size() - unticked.size(), names.size(), title).c_str());
    ui::expose(title);
    if (!is_open) return false;
    const std::size_t before = unticked.size();
    ImGui::PushID(title);
    ui::note(note);
    if (ui::button("All", {}, ui::Emphasis::plain, -0.5F)) unticked.clear();
    ImGui::SameLine();
    if (ui::button("None", {}, ui::Emphasis::plain, -0.5F)) unticked = names;
    for (int i = 0; i < std::ssize(names); ++i) {
        const std::string& name = names[i];
        bool is_ticked = std::ranges::count(unticked, name) == 0;
        if (ui::named_toggle(label_of ? label_of(i) : name, is_ticked) && std::erase(unticked, name) == 0)
            unticked.push_back(name);
    }
    ImGui::PopID();
    return unticked.size() != before;
}

/// Returns the names of the bones that have skin weights.
std::vector<std::string> skinning_bones(const Rig& rig) {
    std::vector<std::string> names;
    for (const int bone : rig.bones()) {
        if (std::ranges::count(rig.anchors(), bone,
                               [&](const Skin::Bone& anchor) { return rig.bone_of(anchor.node); }) > 0)
            names.push_back(rig.name(bone));
    }
    return names;
}

void keep_only(std::vector<std::string>& names, const std::vector<std::string>& known) {
    std::vector<std::string> kept;
    std::ranges::copy_if(known, std::back_inserter(kept),
                         [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
    names = std::move(kept);
}

}  // namespace

void PhysiqueView::follow(const Object& character) {
    assert(character.model && character.model->rig());
    if (character.model == model_ && character.hitboxes_for == stored_) return;
    model_ = character.model;
    stored_ = character.hitboxes_for;
    choice_ = stored_ ? *stored_ : SkinSelection{};
    const Rig& rig = *model_->rig();
    keep_only(choice_.attachments, attachments_of(rig));
    keep_only(choice_.skipped_meshes, attachments_of(rig));
    carried_ = carried_by(rig);
    keep_only(choice_.skipped_bones, skinning_bones(rig));
    keep_only(choice_.skipped_clips, rig.clip_names());
    Result<Physique> made = Physique::of(model_->rig(), choice_);
    fault_ = made ? "" : made.error().message;
    physique_ = made ? std::make_shared<Physique>(*std::move(made)) : nullptr;
    whole_ = nullptr;
    surface_ = nullptr;
}

const ColliderPtr& PhysiqueView::surface(const ClipTime& at) {
    if (physique_ && (std::exchange(surface_at_, at) != at || !surface_)) surface_ = physique_->surface(at);
    return surface_;
}

void PhysiqueView::panel(Document& document, ObjectId id) const {
    assert(model_);
    const Rig& rig = *model_->rig();
    SkinSelection choice = choice_;
    std::vector<std::string> left_out = choice.skipped_meshes;
    std::ranges::copy_if(carried_, std::back_inserter(left_out), [&](const std::string& name) {
        return std::ranges::count(choice.attachments, name) + std::ranges::count(choice.skipped_meshes, name) == 0;
    });
    if (tick_list("Attachments", attachments_of(rig), left_out,
                  "Rigid meshes. Those with a tick are covered: at first the body's own, and not what it carries.")) {
        choice.attachments = choice.skipped_meshes = {};
        for (const std::string& name : attachments_of(rig)) {
            const bool is_carried = std::ranges::count(carried_, name) > 0;
            if (is_carried != (std::ranges::count(left_out, name) > 0))
                (is_carried ? choice.attachments : choice.skipped_meshes).push_back(name);
        }
    }
    tick_list("Bones", skinning_bones(rig), choice.skipped_bones,
              "The skin of an unticked bone, and of all bones below it, is left out.");
    tick_list("Clips", rig.clip_names(), choice.skipped_clips, "The hitboxes are fitted to these, and scored on them.",
              [&](int clip) { return rig.clip_title(clip); });
    if (choice == choice_) return;
    document.edit_each("Select skin for hitboxes", std::array{id}, [&](Object& object) {
        object.hitboxes_for = choice == SkinSelection{} ? nullptr : std::make_shared<SkinSelection>(choice);
    });
}

void PhysiqueView::draw(const Context& context, Sketch& sketch, const FitSubject& subject) {
    const Figure* figure = context.stage().figure(subject.id);
    const RenderMeshPtr& whole = skinned_levels(*subject.model, figure).mesh(0);
    if (std::exchange(whole_, whole) != whole)
        std::tie(counted_, ghost_) =
            divided_mesh(*whole, physique_ ? std::span(physique_->triangles()) : std::span<const Triangle>());
    const std::vector<Affine> bones = figure ? figure->skin : subject.model->rig()->skin().pose({});
    if (!counted_->indices.empty()) draw_plain_model(context, sketch, subject, counted_, bones);
    if (!ghost_->indices.empty())
        sketch.list().add({.name = "Unselected skin",
                           .queue = queue::transparent - 4,
                           .state = DrawState::blended(Shader::shell),
                           .mesh = ghost_},
                          subject.to_world, faded(white, 0.035), bones);
}

}  // namespace hitlab
