#include "core/io/models/obj_pass.hpp"
