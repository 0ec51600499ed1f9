#pragma once

#include <memory>

#include "app/tools/tool.hpp"

namespace hitlab {

struct WindowOptions {
    glm::ivec2 size{1280, 720};
    /// Whether `size` is in points, and so grows with the scale as far as the display has room.
    bool size_follows_scale = false;
    /// Pixels per point, or 0 for the display's own scale.
    double scale = 0;
    bool offscreen = false;
    bool vsync = true;
};

/// What happened since the last frame, apart from what ImGui handles itself.
struct WindowEvents {
    bool any = false;
    bool close_requested = false;
    std::vector<KeyPress> keys;
    std::vector<Path> dropped_files;
};

/// An SDL window with its OpenGL and ImGui contexts.
class Window {
public:
    static Result<std::unique_ptr<Window>> open(const WindowOptions& options);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Waits up to `seconds` for the first event. It stops after a button or a key, so that each gets a frame of its
    /// own, however slow frames are.
    WindowEvents wait(double seconds);
    void begin_frame();
    void end_frame();
    void present();
    /// Returns the frame that has ended and is not yet presented.
    [[nodiscard]] Image picture() const;

    [[nodiscard]] glm::ivec2 pixels() const;
    /// Returns the number of pixels per point.
    [[nodiscard]] double scale() const;
    [[nodiscard]] bool is_minimized() const;
    void set_title(const std::string& title);

    /// Makes a second OpenGL context. The function that it returns runs work in that context, on any thread, one at a
    /// time. The window must outlive it.
    using GlRunner = std::function<Result<>(const std::function<void()>&)>;
    Result<GlRunner> background_gl();

    /// Returns the direction that WASD and QE ask for, as right, up and backward.
    static Vec3 flight_keys();

private:
    struct State;
    explicit Window(std::unique_ptr<State> state);
    void follow_display();

    std::unique_ptr<State> state_;
};

/// Key codes that are not characters.
namespace keys {
inline constexpr int escape = 27;
inline constexpr int erase = 127;
inline constexpr int f1 = 1 << 30 | 58;
inline constexpr int f3 = f1 + 2;
inline constexpr int f12 = f1 + 11;
inline constexpr int pause = f1 + 14;
inline constexpr int home = f1 + 16;
/// `digit` is from 1 to 9.
constexpr int keypad(int digit) {
    return f1 + 30 + digit;
}
}  // namespace keys

}  // namespace hitlab
