#include "core/hud/particles.hpp"
