#pragma once

#include "app/document/edits.hpp"
#include "app/ui/file_dialog.hpp"
#include "core/view/paint/handles.hpp"
#include "core/view/paint/painter.hpp"

namespace hitlab {

class Editor;
class Fitter;
class Renderer;

/// A key that went down in this frame, while no text was being typed.
struct KeyPress {
    /// An SDL key code, which for letters and digits is the character in lower case.
    int key = 0;
    bool control = false, shift = false;

    bool operator==(const KeyPress&) const = default;
};

/// What every tool and panel works with in one frame. One that needs more, such as the settings, is handed that.
/// It lives as long as the window, so dialogs and jobs may keep a reference to it.
struct Context {
    Document& document;
    Edits& edits;
    Jobs& jobs;
    Notices& notices;
    Viewpoint& viewpoint;
    Renderer& renderer;
    ui::FileDialog& files;
    /// Editor::load, once the user has said what is to become of unsaved work.
    std::function<void(Jobs::Work)> load_scene;
    View view;
    Pointer pointer;
    std::vector<KeyPress> keys;
    /// The WASD keys that are held: X is to the right, and Y ahead.
    Vec2 steering{0};
    /// Whether the right button is held, with which they also fly the camera.
    bool is_flying = false;
    /// Seconds since the window opened.
    double time = 0;
    /// Seconds until something needs to be drawn again, even without input.
    double next_frame = infinity;
    /// Whether something is on its way to a place where it will stop.
    bool is_moving = false;

    [[nodiscard]] const Stage& stage() const { return document.stage(); }
    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    [[nodiscard]] Camera& camera() const { return viewpoint.camera; }
    [[nodiscard]] bool pressed(const KeyPress& key) const { return std::ranges::count(keys, key) > 0; }
    void redraw_in(double seconds) { next_frame = std::min(next_frame, seconds); }
    /// Call it in each frame of such a motion.
    void keep_moving() {
        is_moving = true;
        redraw_in(0);
    }

    /// What is seen under the mouse.
    [[nodiscard]] std::optional<Hit> surface_under_pointer(LayerMask layers = all_layers) const {
        return raycast(stage().surfaces_along(pointer.ray), pointer.ray, {layers, true});
    }
    /// Where a dragged point goes: onto what is under the mouse, or else across the screen at its own depth.
    [[nodiscard]] Vec3 drag_target(const Vec3& point) const {
        const std::optional<Hit> hit = pointer.shift ? std::nullopt : surface_under_pointer();
        return hit ? hit->point : view.unproject(pointer.pixel, view.depth(point));
    }
    /// Asks for a file name, and in the background writes there what `make` returns. It replaces no scene, and no file
    /// that the open one reads.
    void export_file(std::string title, const std::string& suggested_name, std::function<std::string()> make) const;
    void export_text(std::string title, const std::string& suggested_name, std::string text) const;
};

/// What a click in the viewport does, with its panel and what it draws.
class Tool {
public:
    Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    [[nodiscard]] virtual const char* name() const = 0;
    /// Its picture in the tool strip, as lines through points of the unit square.
    [[nodiscard]] virtual std::vector<std::vector<glm::vec2>> icon() const = 0;
    /// What a click will do now.
    [[nodiscard]] virtual std::string hint(const Context& context) const = 0;

    /// Another scene was opened, so ids and places that it remembers mean nothing.
    virtual void reset(Context& context) = 0;
    /// Its turn at the keys, before the menus have theirs. It removes those that it uses.
    virtual void take_keys(Context& /*context*/) {}
    /// True while it holds the mouse, which then does not move the camera.
    virtual bool input(Context& context) = 0;
    /// It has the last word on the camera, after the mouse.
    virtual void place_camera(Context& /*context*/) {}
    virtual void panel(Context& context) = 0;
    /// It may change how the scene is painted, which happens afterwards.
    virtual void draw(Context& context, Sketch& sketch, PaintOptions& scene) = 0;

    /// Whether its panel has the collider picker, so that the Collider tab would only repeat it.
    [[nodiscard]] virtual bool picks_colliders() const { return false; }

    /// The title of a tab of its own in the lower panel, if it has one.
    [[nodiscard]] virtual const char* report_title() const { return nullptr; }
    virtual void report(Context& /*context*/) {}
    /// Set it to bring that tab forward.
    bool wants_report = false;

    /// False if it has no use for a folder of models. `import` is how to read them.
    virtual bool open_folder(Context& /*context*/, const Path& /*folder*/, const ImportOptions& /*import*/) {
        return false;
    }
    /// True while it shows a page of its own, in place of the viewport and all panels.
    [[nodiscard]] virtual bool has_page(const Context& /*context*/) const { return false; }
    virtual void page(Context& /*context*/, const Rect& /*area*/) {}
};

using ToolPtr = std::unique_ptr<Tool>;

/// In the order of the tool strip, each with the parts of the editor that it uses.
std::vector<ToolPtr> all_tools(Editor& editor, Fitter& fitter);

/// 1, 2 or 5 times a power of ten, not below `value`.
double round_up_nicely(double value);

}  // namespace hitlab
