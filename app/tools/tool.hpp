#pragma once

#include "app/document/edits.hpp"
#include "app/ui/file_dialog.hpp"
#include "core/view/paint/handles.hpp"
#include "core/view/paint/heat_maps.hpp"
#include "core/view/paint/painter.hpp"

namespace hitlab {

class Editor;
class Fitter;
class PartEditor;
class Renderer;

/// A key that went down in this frame, while no text was being typed.
struct KeyPress {
    /// An SDL key code, which for letters and digits is the character in lower case.
    int key = 0;
    bool control = false, shift = false, alt = false;

    bool operator==(const KeyPress&) const = default;
};

/// The state that all tools and panels share in a frame. Anything else, such as the settings, is passed to those that
/// need it. The context lives as long as the window, so dialogs and jobs may keep a reference to it.
struct Context {
    Document& document;
    Edits& edits;
    Jobs& jobs;
    Notices& notices;
    Viewpoint& viewpoint;
    Renderer& renderer;
    ui::FileDialog& files;
    /// Calls Editor::load after asking the user what to do with unsaved changes.
    std::function<void(Jobs::Work)> load_scene;
    View view;
    Pointer pointer;
    std::vector<KeyPress> keys;
    /// The direction of the held WASD keys: X is to the right, and Y is forward.
    Vec2 steering{0};
    /// Whether the right mouse button is held, which makes WASD fly the camera.
    bool is_flying = false;
    /// Seconds since the window opened.
    double time = 0;
    /// Seconds until something needs to be drawn again, even without input.
    double next_frame = infinity;
    /// Whether an animation that will come to an end is running.
    bool is_moving = false;

    [[nodiscard]] const Stage& stage() const { return document.stage(); }
    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    [[nodiscard]] Camera& camera() const { return viewpoint.camera; }
    [[nodiscard]] bool pressed(const KeyPress& key) const { return std::ranges::count(keys, key) > 0; }
    void redraw_in(double seconds) { next_frame = std::min(next_frame, seconds); }
    /// Call this in each frame of such an animation.
    void keep_moving() {
        is_moving = true;
        redraw_in(0);
    }

    /// Returns the visible surface under the mouse.
    [[nodiscard]] std::optional<Hit> surface_under_pointer(LayerMask layers = all_layers) const {
        return raycast(stage().surfaces_along(pointer.ray), pointer.ray, {layers, true});
    }
    /// Asks for a file name, and writes the result of `make` there in the background. It refuses to overwrite a scene,
    /// or a file that the open scene reads.
    void export_file(std::string title, const std::string& suggested_name, std::function<std::string()> make) const;
    void export_text(std::string title, const std::string& suggested_name, std::string text) const;
};

/// A tool handles clicks in the viewport, and has its own panel and overlay.
class Tool {
public:
    Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    [[nodiscard]] virtual const char* name() const = 0;
    /// Returns the icon for the tool strip, as polylines in the unit square.
    [[nodiscard]] virtual std::vector<std::vector<glm::vec2>> icon() const = 0;
    /// Returns a sentence that says what a click will do now.
    [[nodiscard]] virtual std::string hint(const Context& context) const = 0;

    /// Returns whether the open scene has anything for the tool. If not, the tool strip leaves it out.
    [[nodiscard]] virtual bool applies(const Context& /*context*/) const { return true; }

    /// Called when another scene is opened, which invalidates any ids and positions that the tool keeps.
    virtual void reset(Context& context) = 0;
    /// Brings what the tool remembers in line with the scene. input() does that too, so this is for showing the panel
    /// of a tool that has had none.
    virtual void catch_up(Context& /*context*/) {}
    /// Lets the tool handle keys before the menus do. The tool removes the keys that it uses.
    virtual void take_keys(Context& /*context*/) {}
    /// Returns true while the tool captures the mouse, which then does not move the camera.
    virtual bool input(Context& context) = 0;
    /// Lets the tool override the camera, after the mouse has moved it.
    virtual void place_camera(Context& /*context*/) {}
    virtual void panel(Context& context) = 0;
    /// Draws the overlay. The tool may change `scene`, the options with which the scene is painted afterwards.
    virtual void draw(Context& context, Sketch& sketch, PaintOptions& scene) = 0;

    /// Returns whether the tool edits the selection's collider. Its panel is then the Collider tab.
    [[nodiscard]] virtual bool edits_colliders() const { return false; }

    /// Returns the title of the tool's page in the bottom dock, or null while it has nothing to show there.
    [[nodiscard]] virtual const char* report_title() const { return nullptr; }
    /// Returns whether that page has a list or a chart for which the dock should be tall.
    [[nodiscard]] virtual bool has_long_report() const { return false; }
    virtual void report(Context& /*context*/) {}
    /// Set this to open that page.
    bool wants_report = false;

    /// Opens a folder of models with the `import` options. Returns false if the tool does not handle folders.
    virtual bool open_folder(Context& /*context*/, const Path& /*folder*/, const ImportOptions& /*import*/) {
        return false;
    }
    /// Returns true while the tool shows its own page in place of the viewport and all panels.
    [[nodiscard]] virtual bool has_page(const Context& /*context*/) const { return false; }
    virtual void page(Context& /*context*/, const Rect& /*area*/) {}
};

using ToolPtr = std::unique_ptr<Tool>;

/// Returns the tools in the order of the tool strip, each connected to the parts of the editor that it uses.
std::vector<ToolPtr> all_tools(Editor& editor, Fitter& fitter, PartEditor& parts);

}  // namespace hitlab
