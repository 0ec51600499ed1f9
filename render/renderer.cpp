#include "render/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "render/gl.hpp"
#include "render/gpu_timer.hpp"
#include "render/occlusion.hpp"

namespace hitlab {
namespace {

const Vec3 to_sun = normalize(Vec3(-0.36, 0.78, 0.56));
constexpr int shadow_side = 2048;

Image read_pixels(const glm::ivec2& size) {
    Image image = Image::filled(size.x, size.y, white);
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    for (int y = 0; y < size.y / 2; ++y)
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + size.x, &image.at(0, size.y - 1 - y));
    for (Color& pixel : image.pixels) pixel.a = 255;
    return image;
}

void bind_window(const Canvas* canvas) {
    if (canvas) return canvas->bind();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/// Returns the pixels that the instances of some calls can touch, as x, y, width and height from the bottom left.
glm::ivec4 screen_bounds(const Frame& frame, std::span<const DrawCall> calls) {
    const Vec2 size(frame.view.size());
    Aabb box;
    for (const DrawCall& call : calls) {
        if (call.item.projection || call.item.mesh->bone_count > 0) return {0, 0, size};
        for (const MeshInstance& instance : std::span(frame.instances).subspan(call.item.first, call.item.count)) {
            const auto& [x, y, z] = instance.rows;
            const Vec3 center = frame.view.eye() + Vec3(x.w, y.w, z.w);
            box.grow(
                Aabb::around(center, column_lengths(Mat3(Vec3(x), Vec3(y), Vec3(z))) * call.item.mesh->bounds.radius));
        }
    }
    Vec2 low = size;
    Vec2 high(0);
    for (int i = 0; i < 8; ++i) {
        const std::optional<Vec2> pixel = frame.view.pixel(Box{box.center(), box.size() / 2.0}.corner(i));
        low = min(low, pixel ? max(*pixel - 8.0, Vec2(0)) : Vec2(0));
        high = max(high, pixel ? min(*pixel + 8.0, size) : size);
    }
    return {low.x, size.y - high.y, max(high - low, Vec2(0))};
}

}  // namespace

class Renderer::Passes {
public:
    RenderStats draw(const Frame& frame, Polish polish) {
        glDisable(GL_SCISSOR_TEST);
        store_.upload(frame);
        timer.begin_frame();
        const bool shadowed = frame.shadow_region.radius > 0;
        if (shadowed) draw_shadows(frame);
        bool occluded = frame.has_occlusion && occlusion_.suits(frame);
        if (frame.has_occlusion && !occluded && polish != Polish::none) {
            timer.begin_pass("Occlusion");
            occlusion_.compute(frame);
            occluded = true;
        }

        timer.begin_pass("Scene");
        const bool smooth = polish == Polish::full;
        const gl::Target& result = sized(picture, frame.view.size(), GLenum{GL_RGBA8}, true);
        const gl::Target& target = smooth ? sized(multisampled_, frame.view.size(), GLenum{GL_RGBA8}, true, 4) : result;
        clear(target, 1);
        const std::span<const DrawCall> calls = frame.calls;
        const auto opaque = calls.rend() - std::find_if(calls.rbegin(), calls.rend(), [](const DrawCall& call) {
                                return is_opaque_world(call.item);
                            });
        draw_calls(frame, calls.first(opaque), target, shadowed);
        if (occluded) occlusion_.apply_to_target();
        draw_calls(frame, calls.subspan(opaque), target, shadowed);
        if (smooth) {
            timer.begin_pass("Resolve");
            target.resolve_into(result);
        }
        GpuTimer::end_frame();
        return {store_.draw_calls, store_.triangles};
    }

    void begin_pick(const Frame& frame) {
        glDisable(GL_SCISSOR_TEST);
        store_.upload(frame);
        clear(pick_target_, 0);
        const MeshPass pass{"depth.frag", 0, [&](const gl::Program& program) {
                                program.set("to_view", glm::mat4(transpose(frame.view.axes())));
                            }};
        for (const DrawCall& call : frame.calls) meshes_.draw(frame.view, call.item, pass);
        gl::upload(GL_PIXEL_PACK_BUFFER, pick_buffer_, std::vector<float>(1), GL_STREAM_READ);
        glReadPixels(0, 0, 1, 1, GL_RED, GL_FLOAT, nullptr);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        pick_fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
    }

    std::optional<double> poll_pick() {
        if (!pick_fence_ || glClientWaitSync(pick_fence_.get(), 0, 0) == GL_TIMEOUT_EXPIRED) return std::nullopt;
        pick_fence_.reset();
        float depth = 0;
        glBindBuffer(GL_PIXEL_PACK_BUFFER, pick_buffer_);
        glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, sizeof depth, &depth);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        return depth > 0 ? depth : infinity;
    }

    std::optional<gl::Target> picture;
    GpuTimer timer;

private:
    void draw_shadows(const Frame& frame) {
        timer.begin_pass("Shadows");
        const auto [center, radius] = frame.shadow_region;
        const glm::dmat4 projection = glm::scale(glm::dmat4(1), Vec3(1, 1, -0.5) / radius) *
                                      glm::dmat4(transpose(basis_around(to_sun))) *
                                      glm::translate(glm::dmat4(1), frame.view.eye() - center);
        to_shadow_ = glm::translate(glm::dmat4(1), Vec3(0.5)) * glm::scale(glm::dmat4(1), Vec3(0.5)) * projection;
        static constexpr glm::ivec2 size(shadow_side);
        const gl::Target& map = sized(shadow_map_, size, GLenum{GL_NONE}, true);
        clear(map, 0);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(2, 4);
        const MeshPass pass{"wire.frag", MeshPass::mask | MeshPass::cut_out,
                            [&](const gl::Program& program) { program.set("projection", glm::mat4(projection)); }};
        for (const DrawCall& call : frame.calls) {
            if (is_opaque_world(call.item)) meshes_.draw(frame.view, call.item, pass);
        }
        glDisable(GL_POLYGON_OFFSET_FILL);
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, map.texture());
        glActiveTexture(GL_TEXTURE0);
    }

    void draw_calls(const Frame& frame, std::span<const DrawCall> rest, const gl::Target& target, bool shadowed) {
        while (!rest.empty()) {
            // Consecutive outline calls form one silhouette.
            const auto outlines =
                std::ranges::find_if(rest,
                                     [](const DrawCall& call) { return call.item.state.shader != Shader::outline; }) -
                rest.begin();
            outlines > 0 ? draw_outline(frame, rest.first(outlines), target)
                         : draw_item(frame, rest[0].item, shadowed && !rest[0].item.projection);
            rest = rest.subspan(std::max<std::ptrdiff_t>(outlines, 1));
        }
    }

    void draw_item(const Frame& frame, const DrawItem& item, bool shadowed) {
        apply(item.state);
        const Shader shader = item.state.shader;
        if (shader == Shader::flat) {
            if (item.state.texture) store_.bind_texture(item.state.texture);
            flat_[item.state.texture ? 1 : 0].use();
            store_.draw_flat(item.first, item.count);
        } else if (shader == Shader::lit || shader == Shader::clay) {
            unsigned features = MeshPass::cut_out | (shader == Shader::clay ? MeshPass::clay : MeshPass::textured);
            if (shadowed && shader == Shader::lit) features |= MeshPass::shadowed;
            meshes_.draw(frame.view, item, {"lit.frag", features, [&](const gl::Program& program) {
                                                program.set("to_sun", glm::vec3(to_sun))
                                                    .set("shadow_map", 1)
                                                    .set("to_shadow", to_shadow_)
                                                    .set("shadow_bias", 4 * frame.shadow_region.radius / shadow_side);
                                            }});
        } else {
            const double pixels = item.state.is_sunk                                   ? -4
                                  : shader == Shader::shell || !item.state.transparent ? 0.5
                                                                                       : 1.5;
            const double lift = item.projection ? 0 : pixels * frame.view.pixel_slope();
            meshes_.draw(frame.view, item,
                         {shader == Shader::shell ? "shell.frag" : "wire.frag", 0,
                          [&](const gl::Program& program) { program.set("lift", lift); }});
        }
    }

    void draw_outline(const Frame& frame, std::span<const DrawCall> calls, const gl::Target& target) {
        assert(!calls.empty());
        const gl::Target& mask = sized(mask_, frame.view.size(), GLenum{GL_R8}, false);
        clear(mask, 0);
        for (const DrawCall& call : calls)
            meshes_.draw(frame.view, call.item, {"wire.frag", MeshPass::mask | MeshPass::cut_out});

        target.bind();
        apply(DrawState::blended(Shader::flat, DepthTest::always));
        glBindTexture(GL_TEXTURE_2D, mask.texture());
        outline_.use().set("width", 2 * frame.view.scale());
        const glm::ivec4 region = screen_bounds(frame, calls);
        glEnable(GL_SCISSOR_TEST);
        glScissor(region.x, region.y, region.z, region.w);
        store_.draw_cover(frame.instances[calls[0].item.first].color);
        glDisable(GL_SCISSOR_TEST);
    }

    struct DeleteFence {
        void operator()(GLsync fence) const { glDeleteSync(fence); }
    };

    GpuStore store_;
    MeshDrawer meshes_{store_};
    OcclusionPass occlusion_{store_, meshes_};
    std::array<gl::Program, 2> flat_{{{"flat.vert", "flat.frag"}, {"flat.vert", "flat.frag", "#define TEXTURED\n"}}};
    gl::Program outline_{"flat.vert", "outline.frag"};
    std::optional<gl::Target> multisampled_, shadow_map_, mask_;
    glm::mat4 to_shadow_{1};
    gl::Target pick_target_{{1, 1}, GL_R32F, true};
    gl::Buffer pick_buffer_;
    std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence> pick_fence_;
};

Result<> Renderer::load_gl(ProcLoader loader) {
    const auto load = [](void* user, const char* name) {
        return reinterpret_cast<GLADapiproc>((*static_cast<ProcLoader*>(user))(name));
    };
    if (gladLoadGLUserPtr(load, &loader) < GLAD_MAKE_VERSION(3, 3))
        return fail("the graphics driver has no OpenGL 3.3");
    return {};
}

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

std::string Renderer::device_name() const {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool Renderer::is_software() const {
    const std::string name = lower_case(device_name());
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader", "software", "basic render"},
                               [&](const char* mark) { return name.find(mark) != std::string::npos; });
}

RenderStats Renderer::draw(const Frame& frame, Polish polish) {
    const ProfileScope scope("OpenGL");
    return passes_->draw(frame, polish);
}

unsigned Renderer::texture() const {
    const auto& picture = passes_->picture;
    return picture ? picture->texture() : 0;
}

Image Renderer::read_picture() const {
    const auto& picture = passes_->picture;
    if (!picture) return {};
    picture->bind();
    return read_pixels(picture->size());
}

const std::vector<GpuPass>& Renderer::gpu_passes() {
    return passes_->timer.passes();
}

void Renderer::begin_depth_pick(const Frame& frame) {
    const ProfileScope scope("OpenGL");
    passes_->begin_pick(frame);
}

std::optional<double> Renderer::poll_depth_pick() {
    return passes_->poll_pick();
}

double Renderer::pick_depth(const Frame& frame) {
    begin_depth_pick(frame);
    wait_for_gpu();
    return poll_depth_pick().value_or(infinity);
}

void Renderer::clear_window(const glm::ivec2& size, const Canvas* canvas) {
    bind_window(canvas);
    glViewport(0, 0, size.x, size.y);
    glClearColor(0.063F, 0.071F, 0.09F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

Image Renderer::read_window(const glm::ivec2& size, const Canvas* canvas) {
    bind_window(canvas);
    return read_pixels(size);
}

void Renderer::wait_for_gpu() {
    glFinish();
}

GpuPicture::GpuPicture(const Image& image) : texture_(gl::create(gl::Kind::texture)) {
    std::vector<Color> bottom_first;
    for (int y = image.height - 1; y >= 0; --y) {
        const auto row = image.pixels.begin() + std::ptrdiff_t{y} * image.width;
        bottom_first.insert(bottom_first.end(), row, row + image.width);
    }
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 bottom_first.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
}

GpuPicture::~GpuPicture() {
    gl::destroy(gl::Kind::texture, texture_);
}

Canvas::Canvas(const glm::ivec2& size) : target_(std::make_unique<gl::Target>(size, GL_RGBA8, false)) {}

Canvas::~Canvas() = default;

void Canvas::bind() const {
    target_->bind();
}

}  // namespace hitlab
