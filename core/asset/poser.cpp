#include "core/asset/poser.hpp"

#include <mutex>

#include "core/asset/clip_table.hpp"

namespace hitlab {

struct Poser::Data {
    struct Anchor {
        std::size_t place;
        Affine own;
    };
    struct LazyTable {
        std::once_flag once;
        std::unique_ptr<const ClipTable> table;
    };

    std::shared_ptr<const AssetTree> tree;
    Affine conversion;
    std::vector<ClipTable::Link> links;
    std::vector<Anchor> anchors;
    /// The first is for the rest pose.
    mutable std::vector<LazyTable> tables;

    [[nodiscard]] const ClipTable& table_of(int clip) const {
        LazyTable& lazy = tables[clip + 1];
        std::call_once(lazy.once, [&] {
            const auto channels = clip < 0 ? std::span<const Channel>() : std::span(tree->clips[clip].channels);
            lazy.table = std::make_unique<ClipTable>(*tree, links, channels);
        });
        return *lazy.table;
    }
};

Poser::Poser(std::shared_ptr<const AssetTree> tree, std::span<const Skin::Bone> anchors) {
    assert(tree);
    const std::vector<AssetNode>& nodes = tree->nodes;
    std::vector<bool> matters(nodes.size());
    for (const Skin::Bone& anchor : anchors) {
        assert(anchor.node < std::ssize(nodes));
        for (int node = anchor.node; node >= 0 && !matters[node]; node = nodes[node].parent) matters[node] = true;
    }
    const auto data = std::make_shared<Data>();
    data->conversion = tree->conversion();
    std::vector<std::size_t> places(nodes.size());
    for (int node = 0; node < std::ssize(nodes); ++node) {
        if (!matters[node]) continue;
        data->links.push_back({node, nodes[node].parent < 0 ? 0 : places[nodes[node].parent]});
        places[node] = data->links.size();
    }
    for (const auto& [node, own] : anchors)
        data->anchors.push_back(node < 0 ? Data::Anchor{0, data->conversion.inverse() * own}
                                         : Data::Anchor{places[node], own});
    data->tables = std::vector<Data::LazyTable>(tree->clips.size() + 1);
    data->tree = std::move(tree);
    data_ = data;
}

std::size_t Poser::size() const {
    return data_->anchors.size();
}

void Poser::pose(const ClipTime& at, std::span<Affine> places, const Mat3& root) const {
    assert(places.size() == size() && at.clip >= -1 && at.clip < std::ssize(data_->tree->clips));
    thread_local std::vector<Affine> of_links;
    if (of_links.size() <= data_->links.size()) of_links.resize(data_->links.size() + 1);
    const std::span<Affine> found = of_links;
    found[0] = Affine{root} * data_->conversion;
    data_->table_of(at.clip).play(at.seconds, found);
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = found[data_->anchors[i].place] * data_->anchors[i].own;
}

std::vector<Affine> Poser::pose(const ClipTime& at) const {
    std::vector<Affine> places(size());
    pose(at, places);
    return places;
}

}  // namespace hitlab
