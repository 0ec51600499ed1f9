#pragma once

#include "app/document/fitter.hpp"

namespace hitlab {

class AdvancedFitOptions {
public:
    /// Draws the options that apply to the fitter's current choice.
    void draw(Fitter& fitter, const AssetPtr& model);

private:
    void draw_for_shots(Fitter& fitter, const AssetPtr& model);

    std::weak_ptr<const Asset> symmetry_tested_on_;
    bool is_symmetric_ = false;
};

}  // namespace hitlab
