#include "core/io/documents/measurement_file.hpp"
