#include "app/ui/imgui_backend.hpp"

#include <imgui.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl2.h>
#elif __has_include(<backends/imgui_impl_sdl.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#else
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#endif

namespace hitlab::ui {

Backend::Backend(SDL_Window* window, SDL_GLContext context) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Backend::~Backend() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void Backend::handle(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
#if IMGUI_VERSION_NUM < 18700
    // This version asks which modifiers are held now, so after a slow frame a Ctrl-click has lost its Ctrl.
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        ImGuiIO& io = ImGui::GetIO();
        io.KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
        io.KeyShift = (event.key.keysym.mod & KMOD_SHIFT) != 0;
        io.KeyAlt = (event.key.keysym.mod & KMOD_ALT) != 0;
    }
#endif
    if (event.type == SDL_MOUSEMOTION)
        mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
    if (event.type == SDL_MOUSEBUTTONDOWN) buttons_ |= SDL_BUTTON(event.button.button);
    if (event.type == SDL_MOUSEBUTTONUP) buttons_ &= ~SDL_BUTTON(event.button.button);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE && buttons_ == 0)
        mouse_ = {-1e9F, -1e9F};
}

void Backend::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    // This version asks where the mouse is now, so after a slow frame a click lands where the mouse went next.
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = {mouse_.x, mouse_.y};
    constexpr std::array masks{SDL_BUTTON_LMASK, SDL_BUTTON_RMASK, SDL_BUTTON_MMASK};
    for (std::size_t i = 0; i < masks.size(); ++i) io.MouseDown[i] = (buttons_ & masks[i]) != 0;
#endif
    ImGui::NewFrame();
}

void Backend::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

#if IMGUI_VERSION_NUM < 19200

float Backend::clear_fonts(float height, float density) {
    ImGui::GetIO().Fonts->Clear();
    ImGui::GetIO().FontGlobalScale = 1 / density;
    return std::round(height * density);
}

void Backend::upload_fonts() {
    ImGui::GetIO().Fonts->Build();
    // Only the texture is recreated: 1.86 remembers the sizes of buffers that it has destroyed, and would draw nothing.
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

#else

// These versions draw each glyph when it is first shown, at the display's density, and keep the texture themselves.
float Backend::clear_fonts(float height, float /*density*/) {
    ImGui::GetIO().Fonts->ClearFonts();
    return ImGui::GetStyle().FontSizeBase = std::round(height);
}

void Backend::upload_fonts() {}

#endif

void Backend::image(unsigned texture, float width, float height) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    // ImTextureID is a pointer in some versions and an integer in others, but always this wide.
    const auto id = std::bit_cast<ImTextureID>(std::uintptr_t{texture});
    ImGui::GetWindowDrawList()->AddImage(id, corner, {corner.x + width, corner.y + height}, {0, 1}, {1, 0});
}

}  // namespace hitlab::ui
