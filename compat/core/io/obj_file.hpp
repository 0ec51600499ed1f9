#include "core/io/models/obj_file.hpp"
