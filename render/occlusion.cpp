#include "render/occlusion.hpp"

namespace hitlab {

OcclusionPass::Subject OcclusionPass::Subject::of(const Frame& frame) {
    Subject subject{{}, frame.bones};
    for (const DrawCall& call : frame.calls) {
        if (!is_opaque_world(call.item)) continue;
        subject.meshes.push_back(call.item.mesh);
        for (const MeshInstance& instance : std::span(frame.instances).subspan(call.item.first, call.item.count))
            subject.matrices.push_back(instance.rows);
    }
    return subject;
}

bool OcclusionPass::suits(const Frame& frame) const {
    return view_ == frame.view && subject_ == Subject::of(frame);
}

void OcclusionPass::compute(const Frame& frame) {
    constexpr double radius_points = 26;
    const View& view = frame.view;
    view_ = view;
    subject_ = Subject::of(frame);

    const gl::Target& surfaces = sized(surfaces_, view.size(), GLenum{GL_RGBA32F}, true);
    clear(surfaces, 0);
    const MeshPass pass{"depth.frag", MeshPass::cut_out,
                        [&](const gl::Program& program) { program.set("to_view", glm::mat4(transpose(view.axes()))); }};
    for (const DrawCall& call : frame.calls) {
        if (!is_opaque_world(call.item)) continue;
        apply(call.item.state);
        meshes_.draw(view, call.item, pass);
    }

    apply({Shader::flat, DepthTest::always, false});
    const auto filter = [&](const gl::Target& from, const gl::Target& to) {
        to.bind();
        glBindTexture(GL_TEXTURE_2D, from.texture());
        store_.draw_cover(white);
    };
    const gl::Target& noisy = sized(noisy_, view.size(), GLenum{GL_RGBA16F}, false);
    const gl::Target& factors = sized(factors_, view.size(), GLenum{GL_R8}, false);
    find_.use()
        .set("pixel_width", glm::vec4(view.pixel_size(0), view.pixel_size(1) - view.pixel_size(0), 0, 0))
        .set("radius", radius_points * view.scale())
        .set("focus", view.camera().focus_distance());
    filter(surfaces, noisy);
    blur_.use();
    filter(noisy, factors);
}

void OcclusionPass::apply_to_target() {
    if (!factors_) return;
    apply(DrawState::blended(Shader::flat, DepthTest::always));
    // This gives twice the product, so that a ridge can be lighter than its faces.
    glBlendFuncSeparate(GL_DST_COLOR, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    glBindTexture(GL_TEXTURE_2D, factors_->texture());
    multiply_.use();
    store_.draw_cover(white);
}

}  // namespace hitlab
