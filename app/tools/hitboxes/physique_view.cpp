#include "app/tools/hitboxes/views.hpp"

#include "app/tools/fit/collider_view.hpp"
#include "app/ui/widgets.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// Draws a section with a checkbox for each name. `listed` holds the checked names if `lists_ticked`, or else the
/// unchecked ones.
void tick_list(const char* title, const std::vector<std::string>& names, std::vector<std::string>& listed,
               bool lists_ticked, const char* note) {
    if (names.empty()) return;
    const std::size_t ticked = lists_ticked ? listed.size() : names.size() - listed.size();
    const bool is_open = ui::section(fmt::format("{}: {} of {}###{}", title, ticked, names.size(), title).c_str());
    ui::expose(title);
    if (!is_open) return;
    ImGui::PushID(title);
    ui::note(note);
    if (ui::button("All", {}, ui::Emphasis::plain, -0.5F)) listed = lists_ticked ? names : std::vector<std::string>();
    ImGui::SameLine();
    if (ui::button("None", {}, ui::Emphasis::plain, -0.5F)) listed = lists_ticked ? std::vector<std::string>() : names;
    for (const std::string& name : names) {
        bool is_ticked = (std::ranges::count(listed, name) > 0) == lists_ticked;
        if (ui::named_toggle(name, is_ticked) && std::erase(listed, name) == 0) listed.push_back(name);
    }
    ImGui::PopID();
}

/// Returns the names of the bones that have skin weights.
std::vector<std::string> skinning_bones(const Rig& rig) {
    std::vector<std::string> names;
    for (const int bone : rig.bones()) {
        if (std::ranges::count(rig.anchors(), bone, &Skin::Bone::node) > 0) names.push_back(rig.name(bone));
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
    tick_list("Attachments", attachments_of(rig), choice.attachments, true,
              "Rigid meshes, such as a helmet or a weapon. Those with a tick are covered too.");
    tick_list("Bones", skinning_bones(rig), choice.skipped_bones, false,
              "The skin of an unticked bone, and of all bones below it, is left out.");
    tick_list("Clips", rig.clip_names(), choice.skipped_clips, false,
              "The hitboxes are fitted to these, and scored on them.");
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
