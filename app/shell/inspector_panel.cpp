#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

void draw_layer_name(Context& context, int layer) {
    SceneNotes notes = context.document.notes();
    notes.layer_names.resize(std::max<std::size_t>(notes.layer_names.size(), layer + 1));
    ui::row_label("Layer name", "For every object on this layer.");
    if (ui::text_field("Layer name", notes.layer_names[layer], "unnamed")) context.document.edit("Name layer", notes);
}

std::string file_name_of(const AssetSource& file) {
    return path_text(file.path.filename());
}

void draw_model_facts(const Asset& asset) {
    const MeshReport& report = asset.report();
    const Vec3 size = report.bounds.size();
    ui::figure("Size", fmt::format("{:.4g} × {:.4g} × {:.4g} m", size.x, size.y, size.z),
               "The size of the model, without the object's scale.");
    ui::figure("Triangles / vertices", with_commas(report.triangles) + " / " + with_commas(report.vertices));
    ui::figure("Area", fmt::format("{:.5g} m²", report.area));
    ui::figure("Volume", report.volume ? fmt::format("{:.5g} m³", *report.volume) : "not closed");
    ui::figure("Pieces", with_commas(report.pieces));
    ui::figure("Open edges", with_commas(report.open_edges),
               "Edges with a triangle on one side only: the rims of holes.");
    ui::figure("Non-manifold edges", with_commas(report.non_manifold_edges),
               "Edges where more than two triangles meet.");
    for (const std::string& warning : asset.model().warnings) ui::note(warning, palette::warning);
}

void relink_button(ui::FileDialog& files, Models& models, const AssetSource& file) {
    if (!ui::button("Relink…", "Choose another file, for every object that uses this one.", ui::Emphasis::plain, -1))
        return;
    files.ask({"Relink model", {model_file_extensions.begin(), model_file_extensions.end()}, {}},
              [&models, file](const Path& path) { models.relink(file, path); });
}

void draw_clip_files(Models& models, const AssetSource& file) {
    ImportOptions options = file.options;
    for (const Path& clips : file.options.clips) {
        ImGui::PushID(clips.string().c_str());
        if (ui::dismissible([&] { ui::note("Clips of " + path_text(clips.filename()), palette::text); }))
            std::erase(options.clips, clips);
        ImGui::PopID();
    }
    if (options != file.options) models.reimport(file, options);
}

void draw_import(Models& models, const AssetSource& file, const Conversion& declared) {
    if (declared.affine() != Affine{})
        ui::note(fmt::format("The file declares units of {} and {} up, which are applied.",
                             format_metres(declared.scale), declared.up_axis()));
    ImportOptions options = file.options;
    std::vector<ui::Choice> units;
    for (const LengthUnit& unit : length_units)
        units.push_back({unit.name.data(), "The length of one unit in the file."});
    const auto current = std::ranges::find(length_units, options.scale, &LengthUnit::metres) - length_units.begin();
    ui::row_label("Unit", "To set it from a known distance, use the Measure tool.");
    if (const auto pressed = ui::choices(units, static_cast<int>(current)))
        options.scale = length_units[*pressed].metres;
    if (current == std::ssize(length_units)) ui::figure("One unit is", format_metres(options.scale));
    ui::row_label("Up axis");
    ui::choice(options.up, {{"X"}, {"Y"}, {"Z", "As in Blender, 3ds Max and most CAD programs."}});
    if (options != file.options) models.reimport(file, options);
    draw_clip_files(models, file);
}

/// Draws a line of text with a button at its right end.
bool remark_with_button(std::string_view remark, const char* label, std::string_view tip, bool is_enabled = true) {
    const float width = ui::px(62);
    ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(ImGui::GetWindowContentRegionMax().x - width - ui::px(6));
    ui::text(remark, palette::muted);
    ImGui::PopTextWrapPos();
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - width);
    return ui::button(label, tip, ui::enabled_if(is_enabled), width);
}

void draw_root_origin(Models& models, const SplitModel& file, ObjectId id) {
    const std::size_t meshes = file.meshes().size();
    const std::string remark = fmt::format("{} over {} {}", counted(file.nodes().size() - 1, "object"),
                                           with_commas(meshes), meshes == 1 ? "mesh" : "meshes");
    if (remark_with_button(remark, "Join",
                           "Make one object of the whole model, with one collider. Edits of its nodes are dropped."))
        models.join(id);
}

void draw_node_origin(Document& document, ObjectId id) {
    const FileNodePtr node = document.scene()[id].node;
    const NodeEdits edits = edits_of(document.scene(), id);
    std::vector<std::string> changed;
    for (const auto& [is_changed, what] : {std::pair{edits.name, "name"},
                                           {edits.place, "place"},
                                           {edits.collider, "collider"},
                                           {edits.motion, "motion"}}) {
        if (is_changed) changed.emplace_back(what);
    }
    const std::string remark =
        changed.empty() ? "Follows " + file_name_of(node->file->source()) : "Edited here: " + join(changed, ", ");
    const std::string tip = fmt::format("Take its name, place, collider and motion from the node {} of {} again.",
                                        node->key, file_name_of(node->file->source()));
    if (remark_with_button(remark, "Revert", tip, !changed.empty()))
        document.edit("Revert", {{id, reverted(document.scene(), id)}});
}

}  // namespace

void InspectorPanel::draw_transform(Context& context, const Object& object) {
    Transform transform = object.transform;
    ui::vector("Position, m", transform.position, context.camera().focus_distance() / 500, "Relative to its parent.");
    if (Mat3 axes = mat3_cast(transform.rotation); rotation_.edit("Rotation, °", axes))
        transform.rotation = normalize(quat_cast(axes));
    ui::vector("Scale", transform.scale, 0.01);
    context.document.edit_each("Change transform", std::array{context.document.active()},
                               [&](Object& changed) { changed.transform = transform; });
}

void InspectorPanel::draw(Context& context, Models& models) {
    Document& document = context.document;
    if (document.active() == no_object) return ui::note("Click an object to select it.");
    Object object = context.scene()[document.active()];
    const auto edit_selection = [&](const char* label, const std::function<void(Object&)>& change) {
        document.edit_each(label, document.selection(), change);
    };

    draw_origin(context, models, document.active());
    ui::row_label("Name");
    if (ui::text_field("Name", object.name))
        document.edit_each("Rename", std::array{document.active()},
                           [&](Object& changed) { changed.name = object.name; });
    draw_transform(context, object);
    if (ui::layer("Layer", object.layer, document.notes().layer_names))
        edit_selection("Change layer", [&](Object& changed) { changed.layer = object.layer; });
    draw_layer_name(context, object.layer);
    if (object.model && !object.model->source().is_missing) {
        glm::vec4 color = to_unit(object.color.value_or(context.stage().placements()[document.active()].color));
        ui::row_label("Colour");
        if (ImGui::ColorEdit3("##colour", &color.x, ImGuiColorEditFlags_NoInputs))
            edit_selection("Change colour", [&](Object& changed) { changed.color = to_color(color); });
    }
    draw_model_section(context.files, models, object);
}

void draw_origin(Context& context, Models& models, ObjectId id) {
    const Object object = context.scene()[id];
    const AssetSource* file = file_of(object);
    if (!file) return;
    if (file->is_missing) {
        ui::note(fmt::format("Its model could not be read: {}", path_text(file->path)), palette::warning);
        draw_clip_files(models, *file);
        relink_button(context.files, models, *file);
    } else if (!object.node) {
        const std::size_t groups = object.model->model().groups.size();
        const bool has_nodes = file->node.empty() && (groups > 1 || is_tree_file(file->path) ||
                                                      !object.model->model().collision_meshes.empty());
        if (has_nodes &&
            remark_with_button(groups > 1 ? fmt::format("One model of {}", counted(groups, "node")) : "One model",
                               "Split", "Make an object of each node of its file, with a collider of its own."))
            models.split(id);
    } else if (object.node->is_gone) {
        ui::note(fmt::format(
                     "{} no longer has the node {}. Your edits are kept for when it comes back, or you can delete it.",
                     file_name_of(*file), object.node->key),
                 palette::warning);
    } else if (object.node->is_root()) {
        draw_root_origin(models, *object.node->file, id);
    } else {
        draw_node_origin(context.document, id);
    }
}

void draw_model_section(ui::FileDialog& files, Models& models, const Object& object) {
    const AssetSource* file = file_of(object);
    if (file ? file->is_missing : !object.model) return;
    ui::heading("Model " + (file ? file_name_of(*file) : object.model->name()));
    if (file) draw_import(models, *file, object.node ? object.node->file->declared : object.model->model().declared);
    if (object.model) draw_model_facts(*object.model);
    if (object.node && object.node->is_root()) {
        for (const std::string& warning : object.node->file->warnings) ui::note(warning, palette::warning);
    }
    if (file) relink_button(files, models, *file);
}

}  // namespace hitlab
