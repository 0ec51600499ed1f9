#include "core/pick/picking.hpp"
