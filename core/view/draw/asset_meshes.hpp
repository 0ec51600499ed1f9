#pragma once

#include "core/scene/asset.hpp"

namespace hitlab {

inline const DetailLevels& detail_levels(const Asset& asset) {
    return asset.looks();
}
inline void prepare_for_display(const Asset& asset) {
    asset.prepare_for_display();
}

}  // namespace hitlab
