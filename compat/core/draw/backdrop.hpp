#include "core/paint/backdrop.hpp"
