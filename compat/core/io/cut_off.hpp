#include "core/io/models/cut_off.hpp"
