#include "app/shell/window.hpp"

#include <cstdlib>

#include "app/shell/samples.hpp"
#include "app/ui/imgui_backend.hpp"
#include "app/ui/theme.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "render/renderer.hpp"

namespace hitlab {
namespace {

static_assert(keys::escape == SDLK_ESCAPE && keys::erase == SDLK_DELETE && keys::f1 == SDLK_F1 &&
              keys::f12 == SDLK_F12 && keys::pause == SDLK_PAUSE && keys::home == SDLK_HOME &&
              keys::keypad(1) == SDLK_KP_1);

/// Whether the system can draw without a display. Other systems use a hidden window.
#ifdef __linux__
constexpr bool has_offscreen_driver = true;
#else
constexpr bool has_offscreen_driver = false;
#endif

bool is_on_windows() {
    return std::string_view(SDL_GetCurrentVideoDriver()) == "windows";
}

/// Returns the pixels per unit of a window's size. Wayland changes it when the window moves to another display.
double pixel_density(SDL_Window* window) {
    int width = 1, pixels = 1;
    SDL_GetWindowSize(window, &width, nullptr);
    SDL_GL_GetDrawableSize(window, &pixels, nullptr);
    return width > 0 && pixels > 0 ? static_cast<double>(pixels) / width : 1;
}

/// Returns the pixels per point. Wayland and macOS scale a window themselves; X11 and Windows ask it to draw larger.
double display_scale(SDL_Window* window) {
    const double density = pixel_density(window);
    if (density != 1 || std::string_view(SDL_GetCurrentVideoDriver()) == "wayland") return density;
    if (const char* asked = std::getenv("GDK_SCALE")) return std::clamp(parse_number(asked).value_or(1), 1.0, 4.0);
    float dots_per_inch = 0;
    if (SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window), nullptr, &dots_per_inch, nullptr) != 0) return 1;
    // Windows reports the scale that the user chose, and X11 only the display's pixel density.
    if (is_on_windows()) return std::clamp(dots_per_inch / 96.0, 1.0, 4.0);
    return dots_per_inch < 140 ? 1 : std::min(3.0, std::round(dots_per_inch / 48.0) / 2);
}

/// Scales a window about its centre, and keeps it within its display.
void resize(SDL_Window* window, double factor) {
    glm::ivec2 corner(0), old_size(0);
    SDL_GetWindowPosition(window, &corner.x, &corner.y);
    SDL_GetWindowSize(window, &old_size.x, &old_size.y);
    SDL_Rect room{};
    if (SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(window), &room) != 0) return;
    // The title bar must stay in reach.
    int bar = 0;
    SDL_GetWindowBordersSize(window, &bar, nullptr, nullptr, nullptr);
    const glm::ivec2 low(room.x, room.y + bar), high(room.x + room.w, room.y + room.h);
    const glm::ivec2 size = min(glm::ivec2(round(Vec2(old_size) * factor)), high - low);
    if (size == old_size) return;
    corner = clamp(corner + (old_size - size) / 2, low, high - size);
    SDL_SetWindowSize(window, size.x, size.y);
    SDL_SetWindowPosition(window, corner.x, corner.y);
}

/// Windows' input methods (IMEs) take every letter while they are on, so they are on only in a text field.
void allow_input_method(bool is_allowed) {
    if (is_allowed) {
        SDL_StartTextInput();
    } else {
        SDL_StopTextInput();
        // What is typed in the moment before a field asks for it must still arrive.
        SDL_EventState(SDL_TEXTINPUT, SDL_ENABLE);
    }
}

/// Returns the key code for shortcuts. A layout without Latin letters, such as a Cyrillic one, gets those of the same
/// keys on a US keyboard. The top row is always digits, also where they need Shift, as on a French one.
SDL_Keycode shortcut_key(const SDL_Keysym& key) {
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) return '1' + (key.scancode - SDL_SCANCODE_1);
    // These are Blender's keys for framing and isolating.
    if (key.sym == SDLK_KP_PERIOD) return 'f';
    if (key.sym == SDLK_KP_DIVIDE) return '/';
    if (key.scancode < SDL_SCANCODE_A || key.scancode > SDL_SCANCODE_Z) return key.sym;
    const SDL_Keycode latin = 'a' + (key.scancode - SDL_SCANCODE_A);
    return SDL_GetScancodeFromKey(latin) == SDL_SCANCODE_UNKNOWN ? latin : key.sym;
}

}  // namespace

struct Window::State {
    struct SdlVideo {
        bool ready = SDL_Init(SDL_INIT_VIDEO) == 0;

        SdlVideo() = default;
        SdlVideo(const SdlVideo&) = delete;
        SdlVideo& operator=(const SdlVideo&) = delete;
        ~SdlVideo() { SDL_Quit(); }
    };

    SdlVideo video;
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window{nullptr, SDL_DestroyWindow},
        hidden_window{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> context{nullptr, SDL_GL_DeleteContext},
        background_context{nullptr, SDL_GL_DeleteContext};
    std::mutex background_mutex;
    std::unique_ptr<Canvas> canvas;
    std::unique_ptr<ui::Backend> backend;
    std::unique_ptr<ui::Theme> theme;
    /// Pixels per point, and pixels per unit of the window's size.
    double scale = 1, density = 1;
    bool follows_display = false;
    /// SDL starts with text input on.
    bool takes_text = true;
    std::string title;
    Stopwatch since_mouse_moved;
};

Window::Window(std::unique_ptr<State> state) : state_(std::move(state)) {}

Window::~Window() = default;

Result<std::unique_ptr<Window>> Window::open(const WindowOptions& options) {
    if (options.offscreen && has_offscreen_driver) SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    // Trying Wayland would only make it print an error of its own.
    if (has_offscreen_driver &&
        std::ranges::none_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"},
                             [](const char* name) { return std::getenv(name) != nullptr; }))
        return fail("there is no display to open a window on");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    auto state = std::make_unique<State>();
    if (!state->video.ready) return fail("there is no display to open a window on ({})", SDL_GetError());
    // Without a display SDL falls back on a driver whose windows nobody can see.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (!options.offscreen && (driver == "offscreen" || driver == "dummy"))
        return fail("there is no display to open a window on");

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    // A window without a border may be larger than the screen.
    const Uint32 kind =
        options.offscreen ? SDL_WINDOW_HIDDEN | SDL_WINDOW_BORDERLESS : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    state->window.reset(SDL_CreateWindow("hitlab", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options.size.x,
                                         options.size.y, SDL_WINDOW_OPENGL | kind));
    if (state->window) state->context.reset(SDL_GL_CreateContext(state->window.get()));
    if (!state->context) return fail("OpenGL 3.3 is not available ({})", SDL_GetError());
    HITLAB_CHECK(Renderer::load_gl(SDL_GL_GetProcAddress));
    SDL_GL_SetSwapInterval(options.vsync ? 1 : 0);
    if (options.offscreen) state->canvas = std::make_unique<Canvas>(options.size);

    if (auto icon = read_image(program_icon())) {
        SDL_Surface* surface = SDL_CreateRGBSurfaceWithFormatFrom(icon->pixels.data(), icon->width, icon->height, 32,
                                                                  4 * icon->width, SDL_PIXELFORMAT_RGBA32);
        SDL_SetWindowIcon(state->window.get(), surface);
        SDL_FreeSurface(surface);
    }

    state->follows_display = options.scale == 0 && !options.offscreen;
    const double density = state->density = pixel_density(state->window.get());
    state->scale = options.scale > 0 ? options.scale : density;
    if (state->follows_display) state->scale = display_scale(state->window.get());
    if (options.size_follows_scale) resize(state->window.get(), std::max(1.0, state->scale / density));
    state->backend = std::make_unique<ui::Backend>(state->window.get(), state->context.get());
    state->theme = std::make_unique<ui::Theme>(state->scale / density, density);
    return std::unique_ptr<Window>(new Window(std::move(state)));
}

void Window::follow_display() {
    State& state = *state_;
    const double density = pixel_density(state.window.get());
    const double scale = state.follows_display ? display_scale(state.window.get()) : state.scale;
    if (scale == state.scale && density == state.density) return;
    // The window's size is in the desktop's units, which already grow with the density.
    const double growth = (scale / density) / (state.scale / state.density);
    if (growth != 1 && (SDL_GetWindowFlags(state.window.get()) & SDL_WINDOW_MAXIMIZED) == 0)
        resize(state.window.get(), growth);
    state.scale = scale;
    state.density = density;
    state.theme->set_scale(static_cast<float>(scale / density), static_cast<float>(density));
}

WindowEvents Window::wait(double seconds) {
    WindowEvents events;
    SDL_Event event;
    const auto milliseconds = static_cast<int>(std::ceil(std::clamp(seconds, 0.0, 60.0) * 1000));
    for (bool got = milliseconds > 0 ? SDL_WaitEventTimeout(&event, milliseconds) : SDL_PollEvent(&event); got;
         got = SDL_PollEvent(&event)) {
        events.any = true;
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) event.key.keysym.sym = shortcut_key(event.key.keysym);
        state_->backend->handle(event);
        // With a second, hidden window, closing the first is no longer reported as quitting.
        if (event.type == SDL_QUIT || (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE))
            events.close_requested = true;
        // The window may have moved to another display, or the user may have changed the display's scale.
        if (event.type == SDL_WINDOWEVENT && event.window.event != SDL_WINDOWEVENT_EXPOSED && !is_minimized())
            follow_display();
        if (event.type == SDL_MOUSEMOTION || event.type == SDL_MOUSEBUTTONUP) state_->since_mouse_moved = {};
        if (event.type == SDL_DROPFILE) {
            events.dropped_files.emplace_back(event.drop.file);
            SDL_free(event.drop.file);
        }
        if (event.type == SDL_KEYDOWN) {
            const SDL_Keysym key = event.key.keysym;
            events.keys.push_back({key.sym, (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0, (key.mod & KMOD_SHIFT) != 0,
                                   (key.mod & KMOD_LALT) != 0});
        }
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP || event.type == SDL_MOUSEBUTTONDOWN ||
            event.type == SDL_MOUSEBUTTONUP)
            break;
        // Some controls take a click only once they have been hovered for a frame.
        if (event.type == SDL_MOUSEMOTION && SDL_HasEvent(SDL_MOUSEBUTTONDOWN)) break;
    }
    state_->theme->escape_pressed = std::ranges::count(events.keys, KeyPress{keys::escape}) > 0;
    return events;
}

void Window::begin_frame() {
    ui::Theme& theme = *state_->theme;
    if (theme.fonts_are_stale()) theme.bake_fonts();
    theme.controls.clear();
    theme.texts.clear();
    theme.mouse_rest = state_->since_mouse_moved.seconds();
    state_->backend->begin_frame();
    const bool wants_text = ImGui::GetIO().WantTextInput;
    if (is_on_windows() && std::exchange(state_->takes_text, wants_text) != wants_text) allow_input_method(wants_text);
}

void Window::end_frame() {
    Renderer::clear_window(pixels(), state_->canvas.get());
    ui::Backend::end_frame();
}

void Window::present() {
    SDL_GL_SwapWindow(state_->window.get());
}

Image Window::picture() const {
    return Renderer::read_window(pixels(), state_->canvas.get());
}

glm::ivec2 Window::pixels() const {
    glm::ivec2 size(0);
    SDL_GL_GetDrawableSize(state_->window.get(), &size.x, &size.y);
    return size;
}

double Window::scale() const {
    return state_->scale;
}

bool Window::is_minimized() const {
    return (SDL_GetWindowFlags(state_->window.get()) & SDL_WINDOW_MINIMIZED) != 0;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(state_->title, title) != title) SDL_SetWindowTitle(state_->window.get(), title.c_str());
}

Result<Window::GlRunner> Window::background_gl() {
    State& state = *state_;
    if (!state.background_context) {
        state.hidden_window.reset(SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN));
        if (state.hidden_window) state.background_context.reset(SDL_GL_CreateContext(state.hidden_window.get()));
        if (!state.background_context) return fail("there is no second OpenGL context ({})", SDL_GetError());
        SDL_GL_MakeCurrent(state.window.get(), state.context.get());
    }
    return [&state](const std::function<void()>& work) -> Result<> {
        const std::scoped_lock lock(state.background_mutex);
        if (SDL_GL_MakeCurrent(state.hidden_window.get(), state.background_context.get()) != 0)
            return fail("OpenGL cannot draw in the background here ({})", SDL_GetError());
        const auto release = [](SDL_Window* window) { SDL_GL_MakeCurrent(window, nullptr); };
        const std::unique_ptr<SDL_Window, decltype(release)> current(state.hidden_window.get());
        work();
        return {};
    };
}

Vec3 Window::flight_keys() {
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    return {held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q],
            held[SDL_SCANCODE_S] - held[SDL_SCANCODE_W]};
}

}  // namespace hitlab
