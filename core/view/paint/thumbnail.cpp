#include "core/view/paint/sheet.hpp"

#include "core/base/parallel.hpp"
#include "core/query/query.hpp"
#include "core/scene/camera.hpp"
#include "core/view/draw/palette.hpp"
#include "core/view/draw/render_mesh.hpp"

namespace hitlab {
namespace {

/// The supersampling factor along each side of a pixel.
constexpr int rays_across_pixel = 2;
/// Surfaces this close, as a fraction of the diagonal, count as coincident. That is less than a pixel.
constexpr double same_place_share = 0.004;
/// The ground darkens within this share of the diagonal from the model.
constexpr double ground_shade_share = 0.1;

glm::vec3 light_of(Color color) {
    return to_unit(color);
}

/// An orthographic view from above and a little to the side of the model's broad face.
class OrthographicView {
public:
    OrthographicView(const ColliderPtr& model, const ColliderPtr& collider, const glm::ivec2& size) : size_(size) {
        const Vec3 extent = model->bounds().size();
        const Vec3 back = extent.x < 0.7 * extent.z ? Vec3(1, 0.6, 0.6) : Vec3(0.6, 0.6, 1);
        axes_ = Camera{back, Vec3(0)}.axes();
        Aabb seen;
        for (const ColliderPtr& source : {model, collider}) {
            for (std::size_t i = 0; source && i < source->parts().size(); ++i) grow(seen, source->parts()[i]);
        }
        constexpr double margin = 1.16;
        pixel_ = margin * std::max({seen.size().x / size.x, seen.size().y / size.y, 1e-300});
        eye_ = axes_ * Vec3(seen.center().x, seen.center().y, seen.max.z + seen.diagonal());
    }

    [[nodiscard]] const Mat3& axes() const { return axes_; }
    [[nodiscard]] Ray ray(int x, int y) const {
        const Vec2 offset = (Vec2(x, y) + 0.5 - size_ / 2.0) * pixel_;
        return {eye_ + axes_[0] * offset.x - axes_[1] * offset.y, -axes_[2]};
    }
    /// Returns a point's pixel, and its distance along that pixel's ray.
    [[nodiscard]] Vec3 project(const Vec3& point) const {
        const Vec3 local = (point - eye_) * axes_;
        return {size_ / 2.0 + Vec2(local.x, -local.y) / pixel_, -local.z};
    }

private:
    void grow(Aabb& seen, const Shape& part) const {
        for (int axis = 0; axis < 3; ++axis) {
            seen.grow(support(part, axes_[axis]) * axes_);
            seen.grow(support(part, -axes_[axis]) * axes_);
        }
    }

    Vec2 size_;
    Mat3 axes_{1};
    Vec3 eye_{0};
    double pixel_ = 1;
};

/// Finds the colour of a model where a ray hits it.
class SurfaceColors {
public:
    /// An `asset` that is null, or has no colours, is grey.
    explicit SurfaceColors(const Asset* asset) {
        if (!asset || (asset->model().materials.empty() && asset->model().colors.empty())) return;
        model_ = &asset->model();
        world_ = World(asset->surface());
        for (const Material& material : model_->materials) textures_.push_back(material.load_texture());
    }

    [[nodiscard]] bool has_colors() const { return model_ != nullptr; }

    /// Returns nothing where the texture is transparent.
    [[nodiscard]] std::optional<glm::vec3> along(const Ray& ray) const {
        const std::optional<Hit> hit = model_ ? raycast(world_, ray, {.backfaces = true}) : std::nullopt;
        if (!hit) return light_of(rgb(0xc4c8d0));
        const std::uint32_t triangle = hit->triangle;
        const int material = (std::ranges::upper_bound(model_->runs, triangle, {}, &TriangleRun::first) - 1)->material;
        const Corners corners = model_->mesh.corners(triangle);
        glm::vec3 color(0);
        Vec2 uv(0);
        for (int i = 0; i < 3; ++i) {
            const double share = length(area_normal({hit->point, corners[(i + 1) % 3], corners[(i + 2) % 3]})) /
                                 length(area_normal(corners));
            const Color plain = material < 0 ? white : model_->materials[material].color;
            color += light_of(model_->colors.empty() ? plain : model_->colors[model_->mesh.triangles[triangle][i]]) *
                     static_cast<float>(share);
            if (const std::uint32_t index = model_->uvs.index(triangle, i); index < model_->uvs.values.size())
                uv += Vec2(model_->uvs.values[index]) * share;
        }
        if (material < 0 || !textures_[material]) return color;
        const Color texel = texel_at(*textures_[material], uv);
        if (texel.a < 255 * model_->materials[material].alpha_cutoff) return std::nullopt;
        return color * light_of(texel);
    }

private:
    const Model* model_ = nullptr;
    World world_;
    std::vector<ImagePtr> textures_;
};

/// The supersampled picture. Surfaces are traced first, and lines are then drawn with a depth test.
class RayCanvas {
public:
    RayCanvas(const ColliderPtr& model, const ColliderPtr& collider, const glm::ivec2& size, double line_width,
              const Asset* looks)
        : colors_(looks),
          size_(size),
          line_width_(line_width),
          diagonal_(model->bounds().diagonal()),
          ground_(model->bounds().min.y),
          view_(model, collider, size),
          model_(model),
          collider_(collider),
          colliders_(collider),
          samples_(static_cast<std::size_t>(size.x) * size.y) {}

    void paint_surfaces() {
        constexpr int band = 16;
        parallel_each((size_.y + band - 1) / band, [&](std::size_t index) {
            const int top = static_cast<int>(index) * band;
            std::vector<Ray> rays;
            for (int y = top; y < std::min(top + band, size_.y); ++y) {
                for (int x = 0; x < size_.x; ++x) rays.push_back(view_.ray(x, y));
            }
            std::vector<std::optional<Hit>> on_model(rays.size()), on_collider(rays.size());
            cast_batch(model_, rays, 0, on_model, {.backfaces = true});
            cast_batch(colliders_, rays, 0, on_collider, {.backfaces = true});
            for (std::size_t i = 0; i < rays.size(); ++i)
                samples_[index * band * size_.x + i] =
                    shade(rays[i], trace_model(rays[i], on_model[i]), on_collider[i]);
        });
    }

    /// Draws the collider's silhouette, because round parts have no edges to show where they end.
    void paint_outlines() {
        for (int y = 1; y < size_.y; ++y) {
            for (int x = 1; x < size_.x; ++x) {
                const int part = std::max({at(x, y).part, at(x - 1, y).part, at(x, y - 1).part});
                const int min_part = std::min({at(x, y).part, at(x - 1, y).part, at(x, y - 1).part});
                if (part >= 0 && min_part < 0) dab({x, y, -infinity}, color_of(part), line_width_, 1);
            }
        }
    }

    void paint_edges() {
        for (int part = 0; collider_ && part < std::ssize(collider_->parts()); ++part) {
            const RenderMeshPtr wire = make_wireframe({&collider_->parts()[part].shape, 1}, {&white, 1}, "");
            const auto end = [&](std::size_t i) {
                return view_.project(wire->bounds.center + Vec3(wire->vertices[wire->indices[i]].position));
            };
            // Dense edges are drawn fainter, or a fine mesh would be a solid blot.
            const double opacity = std::clamp(30 / std::sqrt(static_cast<double>(wire->indices.size())), 0.1, 1.0);
            for (std::size_t i = 0; i < wire->indices.size(); i += 2) line(end(i), end(i + 1), color_of(part), opacity);
        }
    }

    void paint_ring(const Vec3& point) {
        const Vec2 center = view_.project(point);
        constexpr int steps = 96;
        for (const auto& [color, width] : {std::pair(palette::ink, 4.0), {palette::hit, 2.0}}) {
            for (int i = 0; i < steps; ++i) {
                const Vec2 out(std::cos(2 * pi * i / steps), std::sin(2 * pi * i / steps));
                dab({center + out * (7 * line_width_), -infinity}, light_of(color), width * line_width_, 1);
            }
        }
    }

    [[nodiscard]] Image averaged() {
        Image image = Image::filled(size_.x / rays_across_pixel, size_.y / rays_across_pixel, white);
        constexpr int count = rays_across_pixel * rays_across_pixel;
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                glm::vec3 sum(0);
                for (int i = 0; i < count; ++i) {
                    const Sample& sample = at(x * rays_across_pixel + i % rays_across_pixel,
                                              y * rays_across_pixel + i / rays_across_pixel);
                    sum += mix(sample.light, sample.ink, sample.inked);
                }
                image.at(x, y) = to_color({sum / float{count}, 1});
            }
        }
        return image;
    }

private:
    struct Sample {
        glm::vec3 light{0};
        /// The depth of the nearest surface.
        double depth = infinity;
        /// The collider's part on this ray, whether hidden or not, or -1 for none.
        int part = -1;
        /// The colour of the strongest line here. Overlapping lines do not add up.
        glm::vec3 ink{0};
        float inked = 0;
    };

    Sample& at(int x, int y) { return samples_[static_cast<std::size_t>(y) * size_.x + x]; }
    [[nodiscard]] glm::vec3 color_of(int part) const {
        return light_of(palette::of(type_of(collider_->parts()[part])));
    }

    /// A lamp over the viewer's left shoulder gives each face of a box its own brightness.
    [[nodiscard]] float brightness(const Vec3& normal) const {
        const Vec3 lamp = view_.axes() * normalize(Vec3(-0.45, 0.65, 0.6));
        return static_cast<float>(0.45 + 0.6 * std::max(0.0, dot(normal, lamp)));
    }

    [[nodiscard]] glm::vec3 ground_light(const Ray& ray) const {
        const double reach = ground_shade_share * diagonal_;
        const std::optional<Hit> near =
            closest_point(model_, ray.at((ground_ - ray.origin.y) / ray.direction.y), reach);
        const double shade = near ? 0.4 * square(1 - near->distance / reach) : 0;
        return light_of(thumbnail_background) * static_cast<float>(1 - shade);
    }

    /// Returns the nearest surface of the model that is not transparent, from the ray's first hit on.
    [[nodiscard]] std::optional<Sample> trace_model(const Ray& ray, std::optional<Hit> hit) const {
        constexpr int max_layers = 32;
        const double skin = 1e-6 * diagonal_;
        double depth = 0;
        for (int layer = 0; hit && layer < max_layers; ++layer) {
            depth += hit->distance;
            // The model may have more triangles than are shown, so the ray for the colour starts just short of the hit.
            if (const std::optional<glm::vec3> color = colors_.along({ray.at(depth - skin), ray.direction}))
                return Sample{*color * brightness(hit->normal), depth};
            depth += 2 * skin;
            hit = raycast(model_, {ray.at(depth), ray.direction}, {.backfaces = true});
        }
        return std::nullopt;
    }

    [[nodiscard]] Sample shade(const Ray& ray, const std::optional<Sample>& on_model,
                               const std::optional<Hit>& on_collider) const {
        Sample sample = on_model ? *on_model : Sample{ground_light(ray)};
        if (!on_collider) return sample;
        sample.part = static_cast<int>(on_collider->part);
        if (on_collider->distance < sample.depth + same_place_share * diagonal_)
            sample.light = mix(sample.light, color_of(sample.part) * brightness(on_collider->normal),
                               on_model && colors_.has_colors() ? 0.12F : 0.3F);
        sample.depth = std::min(sample.depth, on_collider->distance);
        return sample;
    }

    /// Draws a disc, which is faint where it is behind a surface.
    void dab(const Vec3& center, const glm::vec3& color, double width, double opacity) {
        const glm::ivec2 low = max(glm::ivec2(Vec2(center) - width), glm::ivec2(0));
        const glm::ivec2 high = min(glm::ivec2(Vec2(center) + width), size_ - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                Sample& sample = at(x, y);
                const double covered = std::clamp(width / 2 + 0.5 - distance(Vec2(x, y) + 0.5, Vec2(center)), 0.0, 1.0);
                const bool is_hidden = center.z > sample.depth + 3 * same_place_share * diagonal_;
                const auto inked = static_cast<float>(covered * opacity * (is_hidden ? 0.22 : 1));
                if (inked == 0 || inked < sample.inked) continue;
                sample.ink = color;
                sample.inked = inked;
            }
        }
    }

    void line(const Vec3& from, const Vec3& to, const glm::vec3& color, double opacity) {
        const int steps = 1 + static_cast<int>(distance(Vec2(from), Vec2(to)));
        for (int i = 0; i <= steps; ++i)
            dab(mix(from, to, static_cast<double>(i) / steps), color, line_width_, opacity);
    }

    SurfaceColors colors_;
    glm::ivec2 size_;
    double line_width_, diagonal_, ground_;
    OrthographicView view_;
    World model_;
    ColliderPtr collider_;
    World colliders_;
    std::vector<Sample> samples_;
};

}  // namespace

Image paint_thumbnail(const ColliderPtr& model, const ColliderPtr& collider, std::span<const Vec3> marks,
                      const glm::ivec2& size, double scale, const Asset* looks) {
    assert(model && size.x > 0 && size.y > 0);
    if (!(model->bounds().diagonal() > 0)) return Image::filled(size.x, size.y, thumbnail_background);
    RayCanvas canvas(model, collider, size * rays_across_pixel, scale * rays_across_pixel, looks);
    canvas.paint_surfaces();
    canvas.paint_outlines();
    canvas.paint_edges();
    for (const Vec3& mark : marks) canvas.paint_ring(mark);
    return canvas.averaged();
}

}  // namespace hitlab
