#include "core/hud/hud_order.hpp"
