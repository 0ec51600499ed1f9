#include "app/tools/fit/review_page.hpp"

#include "app/tools/fit/report_view.hpp"
#include "app/ui/imgui_backend.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/view/paint/sheet.hpp"

namespace hitlab {
namespace {

// These sizes are in points.
constexpr double tile_caption_height = 46;
constexpr double tile_gap = 8;
constexpr double tile_inset = 7;

ImVec2 tile_size() {
    return {std::round(ui::px(TileGrid::picture_points.x)),
            std::round(ui::px(TileGrid::picture_points.y + tile_caption_height))};
}

void draw_tile_badge(std::string_view text, const ImVec2& corner, Color plate, Color ink) {
    const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x + ui::px(12), corner.y + size.y + ui::px(3)},
                                              ui::packed(plate), ui::px(4));
    ImGui::SetCursorScreenPos({corner.x + ui::px(6), corner.y + ui::px(1)});
    ui::text(text, ink);
}

void draw_tile_caption(const ops::ModelReview& model, const ImVec2& corner) {
    const SheetTile words = model.tile();
    const float left = corner.x + ui::px(tile_inset);
    const float room = tile_size().x - 2 * ui::px(tile_inset);
    const float line = ImGui::GetTextLineHeight();
    ImGui::SetCursorScreenPos({left, corner.y + ui::px(5)});
    ui::text(ui::shortened(words.name, room));
    const float second = corner.y + ui::px(9) + line;
    const bool fails = !model.problem.empty() || model.falls_short();
    const CheckVerdict judged = fails ? CheckVerdict::failed : CheckVerdict::passed;
    draw_check_mark(model.is_waiting() ? CheckVerdict::not_applicable : judged, {left, second}, line);
    ImGui::SetCursorScreenPos({left + line + ui::px(5), second});
    ui::text(ui::shortened(fails || model.is_waiting() ? words.verdict : words.parts, room - line - ui::px(5)),
             fails ? ops::failure_color : palette::muted);
}

}  // namespace

std::vector<std::size_t> TileGrid::shown(const FolderReview& review) const {
    std::vector<std::size_t> indices = review.order();
    if (trim(search).empty()) return indices;
    const std::vector<std::string_view> words = split(search, ' ');
    std::erase_if(indices, [&](std::size_t index) {
        const SheetTile tile = review.models()[index].tile();
        const std::string text = fmt::format("{} {} {}", tile.name, tile.parts, tile.verdict);
        return !std::ranges::all_of(words,
                                    [&](std::string_view word) { return matches(text, fmt::format("*{}*", word)); });
    });
    return indices;
}

std::size_t TileGrid::selected(const FolderReview& review) const {
    return selected_.value_or(review.order()[0]);
}

std::vector<std::size_t> TileGrid::selection(const FolderReview& review) const {
    std::vector<std::size_t> indices = also_selected_.empty() ? std::vector<std::size_t>() : shown(review);
    std::erase_if(indices,
                  [&](std::size_t index) { return index != selected(review) && !also_selected_.contains(index); });
    return indices.empty() ? std::vector{selected(review)} : indices;
}

void TileGrid::click(const FolderReview& review, std::size_t index) {
    const std::size_t active = selected(review);
    if (ImGui::GetIO().KeyShift) {
        const std::vector<std::size_t> order = shown(review);
        const auto [first, last] = std::minmax({std::ranges::find(order, active), std::ranges::find(order, index)});
        selected_ = active;
        also_selected_.insert(first, last == order.end() ? last : last + 1);
    } else if (!ImGui::GetIO().KeyCtrl) {
        select(index);
    } else if (index != active && also_selected_.erase(index) == 0) {
        also_selected_.insert(std::exchange(selected_, index).value_or(active));
    } else if (index == active) {
        also_selected_.erase(index);
        if (!also_selected_.empty()) selected_ = *also_selected_.begin();
    }
}

unsigned TileGrid::texture_of(const ImagePtr& image) {
    shown_.insert(shown_before_.extract(image.get()));
    Uploaded& uploaded = shown_[image.get()];
    if (!uploaded.copy) uploaded = {image, std::make_unique<GpuPicture>(*image)};
    return uploaded.copy->texture();
}

bool TileGrid::draw_tile(FolderReview& review, std::size_t index) {
    const ops::ModelReview& model = review.models()[index];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end(corner.x + tile_size().x, corner.y + tile_size().y);
    const ImVec2 picture_end(end.x, corner.y + std::round(ui::px(picture_points.y)));
    ImGui::PushID(static_cast<int>(index));
    ImGui::InvisibleButton("tile", tile_size());
    ImGui::PopID();
    ui::expose("tile " + model.tile().name);
    const bool is_hovered = ImGui::IsItemHovered();
    if (ImGui::IsItemClicked()) click(review, index);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, end, ui::packed(ui::bar_color));
    list.AddRectFilled(corner, picture_end, ui::packed(thumbnail_background));
    review.want_picture(index);
    ImGui::SetCursorScreenPos(corner);
    if (model.picture) ui::Backend::image(texture_of(model.picture), tile_size().x, picture_end.y - corner.y);
    if (review.is_due(index)) list.AddRectFilled(corner, picture_end, ui::packed(faded(ui::panel_color, 0.6)));
    const ImVec2 badge(corner.x + ui::px(5), corner.y + ui::px(5));
    if (model.fit.is_accepted) {
        draw_tile_badge("Accepted", badge, palette::good, palette::ink);
    } else if (!model.doubts.empty()) {
        draw_tile_badge(model.doubt_label(), badge, palette::warning, palette::ink);
    } else if (model.fit.is_chosen()) {
        draw_tile_badge(model.fit.is_by_hand ? "Edited" : "Changed", badge, ui::line_color, palette::text);
    }
    draw_tile_caption(model, {corner.x, picture_end.y});

    const bool is_selected = index == selected(review) || also_selected_.contains(index);
    if (is_selected || is_hovered) {
        list.AddRect({corner.x - ui::px(1), corner.y - ui::px(1)}, {end.x + ui::px(1), end.y + ui::px(1)},
                     ui::packed(is_selected ? palette::accent : faded(palette::muted, 0.5)), ui::px(3), 0, ui::px(2));
    }
    return is_hovered && also_selected_.empty() && is_selected && ImGui::IsMouseDoubleClicked(0);
}

bool TileGrid::draw(FolderReview& review) {
    shown_before_ = std::exchange(shown_, {});
    const std::vector<std::size_t> order = shown(review);
    if (order.empty()) {
        ui::note("No model has that in its name, its parts or its verdict.");
        return false;
    }
    if (std::ranges::count(order, selected(review)) == 0) select(order[0]);
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    const ImVec2 step(tile_size().x + std::round(ui::px(tile_gap)), tile_size().y + std::round(ui::px(tile_gap)));
    columns_ =
        std::max<std::ptrdiff_t>(1, static_cast<int>((ImGui::GetContentRegionAvail().x + ui::px(tile_gap)) / step.x));
    const auto top_of = [&](std::ptrdiff_t place) {
        const std::ptrdiff_t row = place / columns_;
        return static_cast<float>(row) * step.y;
    };

    const std::pair where(selected(review), std::ranges::find(order, selected(review)) - order.begin());
    if (std::exchange(revealed_, where) != where) {
        const float top = top_of(where.second);
        const float lowest = top + step.y + ui::px(tile_gap) - ImGui::GetWindowHeight();
        ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), lowest), top));
    }
    bool opens = false;
    const auto first_row = std::max<std::ptrdiff_t>(0, static_cast<int>(ImGui::GetScrollY() / step.y) - 1);
    const float bottom = ImGui::GetScrollY() + ImGui::GetWindowHeight();
    for (std::ptrdiff_t place = first_row * columns_; place < std::ssize(order) && top_of(place) < bottom; ++place) {
        ImGui::SetCursorScreenPos({origin.x + static_cast<float>(place % columns_) * step.x, origin.y + top_of(place)});
        opens |= draw_tile(review, order[place]);
    }
    // Extend the scroll range over the rows that were not drawn.
    ImGui::SetCursorScreenPos({origin.x, origin.y + top_of(std::ssize(order) - 1)});
    ImGui::Dummy(tile_size());
    return opens;
}

void TileGrid::take_keys(const Context& context, const FolderReview& review) {
    // SDL's arrow key codes are consecutive: right, left, down, up.
    constexpr int right_arrow = 1 << 30 | 79;
    const std::array<std::ptrdiff_t, 4> steps{1, -1, columns_, -columns_};
    const std::vector<std::size_t> order = shown(review);
    if (order.empty()) return;
    if (context.pressed({'a', true})) also_selected_.insert(order.begin(), order.end());
    if (context.pressed({'\x1b'})) also_selected_.clear();
    for (int i = 0; i < 4; ++i) {
        if (!context.pressed({right_arrow + i})) continue;
        const std::ptrdiff_t place = std::ranges::find(order, selected(review)) - order.begin() + steps[i];
        if (place >= 0) select(order[std::min(place, std::ssize(order) - 1)]);
    }
}

}  // namespace hitlab
