#pragma once

#include <unordered_set>

#include "app/document/animator.hpp"
#include "app/document/hit_log.hpp"
#include "app/document/models.hpp"
#include "app/document/playback.hpp"
#include "app/document/settings.hpp"
#include "app/tools/tool.hpp"
#include "app/ui/rotation_field.hpp"

// The panels around the viewport. Each draws into the current ImGui window, and is defined in the file of its name.

namespace hitlab {

class Viewport;

class HierarchyPanel {
public:
    explicit HierarchyPanel(Models& models) : models_(models) {}

    void draw(Context& context);

private:
    struct Row {
        ObjectId id;
        int depth;
        int group = -1;  ///< An index into the model's groups, or -1 for the object itself.
    };

    void refresh(const Context& context);
    void add_rows(const Scene& scene, ObjectId id, int depth);
    void draw_row(Context& context, std::size_t index);
    void click_row(Context& context, std::size_t index) const;

    Models& models_;
    std::vector<Row> rows_;
    std::unordered_set<ObjectId> expanded_;
    std::string search_;
    std::uint64_t generation_ = 0, revision_ = 0;
    ObjectId revealed_ = no_object;
    bool stale_ = true;
    std::optional<std::size_t> scroll_to_;
};

class SpawnerPanel {
public:
    void draw(Edits& edits, std::span<const AssetPtr> models);

private:
    std::vector<AssetPtr> choose_prefabs(std::span<const AssetPtr> models);

    SpawnOptions options_;
    /// The chosen prefabs: built-in shapes by name, and models by path.
    std::vector<std::string> chosen_{"cube", "sphere", "capsule"};
    bool at_random_ = true;
};

class InspectorPanel {
public:
    void draw(Context& context, Models& models);

private:
    void draw_transform(Context& context, const Object& object);

    ui::RotationField rotation_;
};

// The Inspector's sections about an object's model file are defined in model_sections.cpp.
/// Shows how the object relates to its file, with Split, Join or Revert, or what is wrong with the file.
void draw_origin(Context& context, Models& models, ObjectId id);
/// Shows the model's unit, up axis and mesh statistics.
void draw_model_section(ui::FileDialog& files, Models& models, const Object& object);

/// Lists and edits the panels, widgets and effects of the scene's HUD.
class HudPanel {
public:
    /// Draws the list. The scene must have a HUD.
    void draw(Context& context, Viewport& viewport);
    /// Draws the settings of the selected item. Returns false if nothing is selected.
    bool inspect(Context& context);

    /// Set when the user selects an item.
    bool wants_inspector = false;

private:
    /// An effect, a panel, or a widget of a panel.
    struct Item {
        bool is_effect = false;
        std::size_t index = 0;
        std::optional<std::size_t> widget;

        bool operator==(const Item&) const = default;
    };

    static void change(Context& context, const char* label, const std::function<void(Hud&)>& edit);
    void draw_row(Context& context, const Item& item, const std::string& name, bool hidden);

    std::optional<Item> selected_;
};

void draw_hit_log(const HitLog& log, Document& document);
void draw_physics(Document& document, Playback& playback, Viewport& viewport);
/// Draws the controls that play and scrub a character's clips.
void draw_timeline(Context& context, Animator& animator, bool& shows_bones);
void draw_playback_buttons(Context& context, Playback& playback);
void draw_draw_order(Viewport& viewport);

/// Draws a progress bar with Cancel for a job that has run long enough to notice.
void draw_jobs(Context& context);
void draw_notices(Context& context);
/// Draws the list of controls that F1 opens.
void draw_help();

}  // namespace hitlab
