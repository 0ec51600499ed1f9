#include "app/tools/fit/review_page.hpp"

#include "app/document/settings.hpp"
#include "app/tools/fit/collider_picker.hpp"
#include "app/tools/fit/exchange.hpp"
#include "app/tools/fit/report_view.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/scene.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// Returns whether the user changed the unit or the up axis.
bool edit_unit_and_axis(ImportOptions& import) {
    const ImportOptions before = import;
    std::vector<ui::Choice> buttons;
    for (const LengthUnit& unit : length_units) buttons.push_back({unit.name.data(), "What one unit of the files is."});
    const auto current = std::ranges::find(length_units, import.scale, &LengthUnit::metres) - length_units.begin();
    ui::row_label("Unit");
    if (const auto pressed = ui::choices(buttons, static_cast<int>(current)))
        import.scale = length_units[*pressed].metres;
    ui::row_label("Up axis");
    ui::choice(import.up, {{"X"}, {"Y"}, {"Z", "As in Blender, 3ds Max and most CAD programs."}});
    return import != before;
}

/// Shows each doubt with its buttons. Returns whether one was pressed, which changes `import`.
bool offer_fixes(std::span<const ops::Doubt> doubts, ImportOptions& import) {
    const ImportOptions before = import;
    for (const ops::Doubt& doubt : doubts) {
        ui::note(fmt::format("Check this model: {}.", doubt.message), palette::warning);
        for (const ops::Doubt::Fix& fix : doubt.fixes) {
            if (ui::button(fix.label.c_str(), "For all models, set it under The whole folder.", ui::Emphasis::plain,
                           -1))
                import = doubt.applied(fix, import);
        }
    }
    return import != before;
}

}  // namespace

void ReviewPage::open(Context& context, const Path& folder, const ImportOptions& import) {
    const Path configuration = configuration_folder();
    const Path spare = configuration.empty() ? Path() : configuration / "reviews";
    context.jobs.start("Listing the folder", [=, this, &context](Progress& /*progress*/) -> Result<Jobs::Finish> {
        HITLAB_TRY(opened, FolderReview::open(folder, import, spare));
        return [this, &context, opened] {
            review_.reset();
            review_ = std::make_unique<FolderReview>(opened, context.jobs, context.notices, TileGrid::picture_points,
                                                     ui::px(ImGui::GetIO().DisplayFramebufferScale.x));
            grid_ = {};
            visit_.reset();
            shown_over_ = context.document.generation();
            context.files.set_folder(opened.models.parent_path());
        };
    });
}

void ReviewPage::update() {
    if (review_) review_->update();
}

bool ReviewPage::is_shown(const Context& context) const {
    return review_ && shown_over_ == context.document.generation();
}

void ReviewPage::take_keys(Context& context) {
    grid_.take_keys(context, *review_);
    if (context.pressed({'\r'})) {
        const std::vector<std::size_t> selection = grid_.selection(*review_);
        selection.size() == 1 ? accept_and_advance(selection[0]) : review_->set_accepted(selection, true);
    }
    if (context.pressed({'e'})) begin_visit(context, grid_.selected(*review_), {});
    if (context.pressed({'z', true}) && review_->can_undo()) grid_.select(review_->undo());
    // Discard the shortcuts that would edit the hidden scene.
    std::erase_if(context.keys, [](const KeyPress& press) {
        return press.key < 128 &&
               std::string_view("adhpyz\x7f").find(static_cast<char>(press.key)) != std::string::npos;
    });
}

void ReviewPage::accept_and_advance(std::size_t index) {
    if (!review_->can_accept(index)) return;
    review_->set_accepted(std::array{index}, true);
    const std::vector<std::size_t> order = grid_.shown(*review_);
    const auto next = std::find_if(std::ranges::find(order, index), order.end(),
                                   [&](std::size_t other) { return !review_->models()[other].fit.is_accepted; });
    grid_.select(next == order.end() ? index : *next);
}

void ReviewPage::draw(Context& context, const Rect& area) {
    update();
    Rect sheet = area;
    Rect side = ui::cut(sheet, ui::Side::right, std::min(ui::px(310), area.size().x / 2));
    ui::cut(sheet, ui::Side::right, ui::px(4));
    const Rect header = ui::cut(sheet, ui::Side::top, ui::px(38));
    const Rect folder = ui::cut(side, ui::Side::bottom, std::min(ui::px(224), side.size().y / 2));
    ui::cut(side, ui::Side::bottom, ui::px(4));

    ui::pane("Review header", header, {12, 7}, ui::panel_color, [&] { draw_header(); });
    ui::pane("Review sheet", sheet, {12, 4}, ui::panel_color, [&] {
        if (grid_.draw(*review_)) begin_visit(context, grid_.selected(*review_), {});
    });
    ui::pane("Review model", side, {10, 8}, ui::panel_color, [&] {
        const std::vector<std::size_t> selection = grid_.selection(*review_);
        selection.size() == 1 ? draw_model_panel(context, selection[0]) : draw_selection_panel(selection);
    });
    ui::pane("Review folder", folder, {10, 8}, ui::panel_color, [&] { draw_folder_panel(context); });
    if (!shown_over_) review_.reset();
}

void ReviewPage::draw_header() {
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::AlignTextToFramePadding();
    ui::strong(ui::shortened(path_text(review_->folder().filename()), width / 5));
    ui::tooltip(path_text(review_->folder()));
    ImGui::SameLine(0, ui::px(12));
    ImGui::SetNextItemWidth(ui::px(140));
    ui::text_field("Search the models", grid_.search, "Search");
    ui::tooltip(
        "By name, parts or verdict. Ctrl+A selects all that is shown, and Ctrl or Shift with a click selects more.");
    ImGui::SameLine(0, ui::px(12));
    ui::text(ops::review_summary(review_->models()), palette::muted);
    const float legend_start = width - ui::px(410);
    if (ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x > legend_start - ui::px(12)) return;
    ImGui::SameLine(legend_start);
    draw_shape_legend();
}

void ReviewPage::draw_selection_panel(std::span<const std::size_t> indices) {
    ui::strong(counted(indices.size(), "model") + " selected");
    if (ui::button("Accept", "Keep these colliders whatever the folder is fitted with. Enter", ui::Emphasis::chosen,
                   -0.5F))
        review_->set_accepted(indices, true);
    ImGui::SameLine();
    if (ui::button("Take back", "They are then no longer accepted.", ui::Emphasis::plain, -0.5F))
        review_->set_accepted(indices, false);
    ImGui::Separator();
    ops::FitSettings shown = model_draft_.value_or(review_->settings_of(indices[0]));
    if (edit_gap(shown.options.max_gap, 0))
        review_->change(indices, [&](ops::FitSettings& settings) { settings.options.max_gap = shown.options.max_gap; });
    model_draft_ = ImGui::IsAnyItemActive() ? std::optional(shown) : std::nullopt;
    draw_shared_settings(indices);
    draw_undo_row(indices);
    ui::note(
        "What you set here goes to each of them, and their other settings stay. So do parts that were placed by hand.");
}

void ReviewPage::draw_shared_settings(std::span<const std::size_t> indices) {
    ops::FitSettings shown = review_->settings_of(indices[0]);
    if (edit_shapes(shown.options.shapes)) {
        review_->change(indices, [&](ops::FitSettings& settings) {
            ColliderChoice{}.apply_to(settings.options);
            settings.options.shapes = shown.options.shapes;
        });
    }
    if (edit_body(shown.body))
        review_->change(indices, [&](ops::FitSettings& settings) { settings.body = shown.body; });
    if (edit_left_out(shown.leave_out))
        review_->change(indices, [&](ops::FitSettings& settings) { settings.leave_out = shown.leave_out; });
}

void ReviewPage::draw_undo_row(std::span<const std::size_t> indices) {
    std::vector<std::size_t> own(indices.begin(), indices.end());
    std::erase_if(own, [&](std::size_t index) {
        return !review_->models()[index].fit.has_own_settings && !review_->models()[index].fit.is_by_hand;
    });
    if (ui::button("As the folder", "Fit with the folder's settings again.", ui::enabled_if(!own.empty()), -0.5F))
        review_->refit(own, std::nullopt);
    ImGui::SameLine();
    if (ui::button("Undo", "Undo the last choice. Ctrl+Z", ui::enabled_if(review_->can_undo()), -0.5F))
        grid_.select(review_->undo());
}

void ReviewPage::draw_model_panel(Context& context, std::size_t index) {
    const ops::ModelReview& model = review_->models()[index];
    // Pin the selection to a model that is being edited, even if its new verdict reorders it.
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(0)) grid_.select(index);
    if (!review_->settings_problem().empty() || !model.damaged.empty()) return draw_damage(index);
    ui::strong(model.tile().name);
    if (model.is_waiting()) return ui::note("It is waiting to be fitted.");

    if (!model.fit.is_accepted) {
        if (ui::button("Accept", "Keep this collider whatever the folder is fitted with, and go on to the next. Enter",
                       review_->can_accept(index) ? ui::Emphasis::chosen : ui::Emphasis::disabled, -0.5F))
            accept_and_advance(index);
    } else if (ui::button("Take back", "It is then no longer accepted.", ui::Emphasis::plain, -0.5F)) {
        review_->set_accepted(std::array{index}, false);
    }
    ImGui::SameLine();
    if (ui::button("Open it", "Look at it from all sides, drop it, or edit it by hand. E, or a double click",
                   ui::enabled_if(review_->can_accept(index) && !review_->is_exporting()), -0.5F))
        begin_visit(context, index, {});

    ImGui::Separator();
    draw_model_settings(index);
    ImGui::Separator();
    if (!model.problem.empty()) ui::note(model.problem, ops::failure_color);
    if (model.is_outdated()) ui::note("It is not exported until you edit or accept it.", ops::failure_color);
    if (model.card) {
        draw_card_verdict(*model.card);
        if (const std::optional<CardRow> row = draw_card_rows(*model.card, false))
            begin_visit(context, index, row->name);
        draw_card_figures(model.fit.result.collider, model.fit.result.score);
    }
    for (const std::string& warning : model.warnings) ui::note(warning, palette::warning);
    if (ui::section("Shapes and body")) draw_shared_settings(std::array{index});
}

void ReviewPage::draw_damage(std::size_t index) {
    const ops::ModelReview& model = review_->models()[index];
    const bool is_of_settings = !review_->settings_problem().empty();
    ui::strong(is_of_settings ? "The folder's settings cannot be read" : model.tile().name);
    ui::note(is_of_settings ? review_->settings_problem() : model.problem, ops::failure_color);
    const bool retries =
        ui::button("Read it again", "Do this once you have repaired the file.", ui::Emphasis::plain, -0.5F);
    ImGui::SameLine();
    const bool discards = ui::button("Discard it", "The file is kept as .bak, and the fitting goes on without it.",
                                     ui::Emphasis::plain, -0.5F);
    if (retries || discards) is_of_settings ? review_->retry_settings(discards) : review_->retry(index, discards);
}

void ReviewPage::draw_model_settings(std::size_t index) {
    const ops::ModelReview& model = review_->models()[index];
    ops::FitSettings settings = model_draft_.value_or(review_->settings_of(index));
    bool changed = offer_fixes(model.doubts, settings.import);
    changed |= edit_gap(settings.options.max_gap, model.default_gap);
    bool keeps_parts = model.fit.is_by_hand;
    const ColliderChoice current = ColliderChoice::of(settings.options);
    if (const auto picked = pick_collider(model.fit.is_by_hand ? std::nullopt : std::optional(current))) {
        picked->apply_to(settings.options);
        keeps_parts = false;
        changed = true;
    }
    if (current.is_for_shots() && !model.fit.is_by_hand) {
        edit_size_limit(settings.options);
        changed |= ImGui::IsItemDeactivatedAfterEdit();
    }
    model_draft_ =
        ImGui::IsAnyItemActive() && settings != review_->settings_of(index) ? std::optional(settings) : std::nullopt;
    if (changed && keeps_parts) {
        const ImportOptions& before = model.fit.settings.import;
        const ColliderPtr& parts = model.fit.result.collider;
        review_->keep(index,
                      before == settings.import ? parts : transformed(*parts, import_change(before, settings.import)),
                      settings, false);
    } else if (changed) {
        review_->refit(std::array{index}, settings);
    }
    draw_undo_row(std::array{index});
}

void ReviewPage::draw_folder_panel(Context& context) {
    ui::strong("The whole folder");
    ui::tooltip("These apply to the models that you have neither changed nor accepted.");
    ops::FitSettings settings = folder_draft_.value_or(review_->defaults());
    bool changed = edit_gap(settings.options.max_gap, 0, "Ignore detail in the folder under");
    changed |= edit_unit_and_axis(settings.import);
    changed |= edit_player(settings.options.player);
    folder_draft_ = ImGui::IsAnyItemActive() ? std::optional(settings) : std::nullopt;
    if (changed) review_->set_defaults(settings);

    if (review_->is_paused) {
        if (ui::button("Go on fitting", {}, ui::Emphasis::chosen, -0.5F)) review_->is_paused = false;
    } else if (ui::button("Accept all that pass", {}, ui::Emphasis::plain, -0.5F)) {
        std::vector<std::size_t> passing = review_->order();
        std::erase_if(passing, [&](std::size_t index) { return review_->models()[index].falls_short(); });
        review_->set_accepted(passing, true);
    }
    ImGui::SameLine();
    if (ui::button("Close the review", "Every choice is stored already.", ui::Emphasis::plain, -0.5F))
        shown_over_.reset();
    export_button(context);
}

void ReviewPage::export_button(Context& context) {
    if (!ui::begin_drop_down("Export all…", "Export all…", true, "Write a collider for every model, accepted or not."))
        return;
    const auto offer = [&](std::string_view title, const char* extension, const ExportFormat* format) {
        if (!ui::menu_item(title, extension)) return;
        const auto write = [this, format](const Path& folder) {
            if (review_) review_->export_all(folder, {format, export_options_});
        };
        context.files.ask({"Export all into a folder", {}, review_->folder().filename().string() + "_colliders"},
                          write);
    };
    for (const ExportFormat& format : export_formats()) offer(format.title, format.extension.data(), &format);
    offer("Collider files", ".json", nullptr);
    ImGui::Separator();
    edit_export_options(export_options_);
    ImGui::EndPopup();
}

void ReviewPage::begin_visit(Context& context, std::size_t index, std::string_view check) {
    if (!review_->can_accept(index) || review_->is_exporting()) return;
    grid_.select(index);
    const ops::ModelReview& model = review_->models()[index];
    const Visit wanted{.index = index,
                       .settings = model.fit.settings,
                       .is_fitted = !model.fit.is_by_hand,
                       .check = std::string(check)};
    const auto arrive = [this, &context, wanted, title = model.tile().name](const Object& object) {
        Scene scene;
        scene.add(object);
        scene.notes.walk.player = wanted.settings.options.player;
        show_(Stage(std::move(scene)), title);
        visit_ = wanted;
        visit_->generation = context.document.generation();
        visit_->subject = FitSubject::of(context.document);
    };
    const auto load = [arrive, path = review_->folder() / model.model,
                       fit = model.fit](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(asset, load_asset(path, fit.settings.import, &progress));
        prepare_for_display(*asset);
        Object object = Object::of(asset);
        if (fit.settings.body) object.body.type = fit.settings.body;
        if (fit.result.kind != ColliderKind::mesh) object.collider = {std::nullopt, fit.result.collider};
        if (fit.result.collider->parts().empty()) object.collider = {};
        return [arrive, object] { arrive(object); };
    };
    context.load_scene(load);
}

const ReviewPage::Visit* ReviewPage::visit(const Context& context) const {
    const bool is_on = review_ && visit_ && visit_->generation == context.document.generation();
    return is_on && context.scene().contains(visit_->subject.id) ? &*visit_ : nullptr;
}

void ReviewPage::visit_bar(Context& context, const Fitter& fitter) {
    if (ui::button("← To the sheet", "What you have changed here is kept.", ui::Emphasis::plain, -0.5F))
        return end_visit(context, fitter, false);
    ImGui::SameLine();
    if (ui::button("Accept", "Keep this collider, and go back to the sheet.", ui::Emphasis::chosen, -0.5F))
        end_visit(context, fitter, true);
}

void ReviewPage::end_visit(Context& context, const Fitter& fitter, bool accepts) {
    if (!visit_) return;
    const Visit ended = *std::exchange(visit_, std::nullopt);
    const Object& object = context.scene()[ended.subject.id];
    if (object.model && object.collider.shape != ended.subject.collider) {
        ops::FitSettings settings = ended.settings;
        settings.import = object.model->source().options;
        settings.options.max_gap = fitter.options.max_gap;
        settings.leave_out = fitter.leave_out;
        review_->keep(ended.index, object.collider.shape, settings, accepts);
    } else if (accepts) {
        accept_and_advance(ended.index);
    }
    // The review has stored the collider, so skip the prompt to save, unless objects were added to the scene.
    if (context.scene().size() == 1 && context.document.path().empty())
        context.document.mark_saved({}, context.document.state());
    shown_over_ = context.document.generation();
}

void ReviewPage::entry_button(Context& context) {
    if (review_) {
        if (ui::button("Back to the review", {}, ui::Emphasis::plain, -1)) shown_over_ = context.document.generation();
    } else if (ui::button("Review a folder…", "Fit every model in a folder, look them over, and export them all.",
                          ui::Emphasis::plain, -1)) {
        context.files.ask({"Review a folder of models", {}, {}},
                          [this, &context](const Path& folder) { open(context, folder, {}); });
    }
}

}  // namespace hitlab
