#include "core/paint/cost_map.hpp"
