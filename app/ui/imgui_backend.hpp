#pragma once

#include <SDL.h>

namespace hitlab::ui {

/// Dear ImGui's context on one SDL window. All that differs between ImGui's versions is in here.
class Backend {
public:
    Backend(SDL_Window* window, SDL_GLContext context);
    ~Backend();
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    void handle(const SDL_Event& event);
    void begin_frame();
    static void end_frame();
    /// Call it between frames, then add fonts of the size that it returns, and upload them. They are then `height`
    /// units high, with `density` pixels to the unit.
    static float clear_fonts(float height, float density);
    static void upload_fonts();
    /// Draws a texture whose bottom row comes first.
    static void image(unsigned texture, float width, float height);

private:
    SDL_FPoint mouse_{-1e9F, -1e9F};
    Uint32 buttons_ = 0;
};

}  // namespace hitlab::ui
