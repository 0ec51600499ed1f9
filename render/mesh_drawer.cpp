#include "render/mesh_drawer.hpp"

namespace hitlab {

const gl::Program& MeshDrawer::program(std::string_view fragment, unsigned features) {
    if (const auto found = programs_.find({fragment, features}); found != programs_.end()) return found->second;
    constexpr std::array macros{"CLAY", "MASK", "SHADOWED", "TEXTURED", "CUT_OUT", "SKINNED", "SECTION"};
    std::string defines;
    for (std::size_t bit = 0; bit < macros.size(); ++bit) {
        if ((features >> bit & 1) != 0) defines += std::string("#define ") + macros[bit] + "\n";
    }
    return programs_.try_emplace({fragment, features}, "mesh.vert", fragment, defines).first->second;
}

void MeshDrawer::draw(const View& view, const DrawItem& item, const MeshPass& pass) {
    const RenderMesh& mesh = *item.mesh;
    if ((pass.features & MeshPass::textured) != 0 ||
        ((pass.features & MeshPass::cut_out) != 0 && mesh.has_cut_outs())) {
        for (const RenderMesh::Section& section : mesh.sections) draw_section(view, item, pass, section);
    } else {
        draw_section(view, item, pass, {0, static_cast<std::uint32_t>(mesh.indices.size())});
    }
}

void MeshDrawer::draw_section(const View& view, const DrawItem& item, const MeshPass& pass,
                              const RenderMesh::Section& section) {
    const std::optional<Plane> cut = item.projection || item.state.stays_whole ? std::nullopt : view.section();
    unsigned features = pass.features;
    if (!section.texture) features &= ~unsigned{MeshPass::textured};
    if (section.alpha_cutoff == 0) features &= ~unsigned{MeshPass::cut_out};
    if (item.mesh->bone_count > 0) features |= MeshPass::skinned;
    if (cut) features |= MeshPass::section;

    const bool is_parallel = view.camera().is_orthographic && !item.projection;
    const gl::Program& chosen = program(pass.fragment, features).use();
    chosen.set("projection", item.projection.value_or(glm::mat4(view.projection())))
        .set("eye", is_parallel ? glm::vec4(view.to_eye(view.eye()), 0) : glm::vec4(0, 0, 0, 1));
    if (section.texture) {
        store_.bind_texture(section.texture);
        chosen.set("alpha_cutoff", static_cast<double>(section.alpha_cutoff));
    }
    if (item.mesh->bone_count > 0) {
        chosen.set("bones", GpuStore::bones_unit)
            .set("first_bone", static_cast<int>(item.first_bone))
            .set("bone_count", static_cast<int>(item.mesh->bone_count));
    }
    if (cut) chosen.set("section", glm::vec4(-cut->normal, -cut->height(view.eye())));
    if (pass.set_uniforms) pass.set_uniforms(chosen);
    if (cut) glEnable(GL_CLIP_DISTANCE0);
    store_.draw_section(item, section);
    if (cut) glDisable(GL_CLIP_DISTANCE0);
}

void apply(const DrawState& state) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(std::array<GLenum, 3>{GL_LEQUAL, GL_GREATER, GL_ALWAYS}[static_cast<std::size_t>(state.depth_test)]);
    glDepthMask(state.depth_write);
    gl::set_enabled(GL_BLEND, state.transparent);
    glBlendFuncSeparate(GL_SRC_ALPHA, state.additive ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl::set_enabled(GL_CULL_FACE, state.cull != Cull::none);
    glCullFace(state.cull == Cull::clockwise ? GL_BACK : GL_FRONT);
}

void clear(const gl::Target& target, float alpha) {
    target.bind();
    apply({});
    glClearColor(0, 0, 0, alpha);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool is_opaque_world(const DrawItem& item) {
    const bool is_solid_mesh = item.state.shader == Shader::lit || item.state.shader == Shader::clay;
    return is_solid_mesh && !item.state.transparent && !item.projection;
}

}  // namespace hitlab
