#include <draco/compression/decode.h>

#include "core/base/text.hpp"
#include "core/io/models/gltf/data.hpp"

namespace hitlab::gltf {
namespace {

/// `stated` tells whether the integers are normalised.
Numbers draco_numbers(const draco::Mesh& mesh, const draco::PointAttribute& attribute,
                      const tinygltf::Accessor& stated) {
    Numbers numbers{.count = mesh.num_points(), .width = static_cast<std::size_t>(attribute.num_components())};
    numbers.decoded.resize(numbers.count * numbers.width);
    for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
        attribute.ConvertValue<double>(attribute.mapped_index(draco::PointIndex(point)),
                                       static_cast<std::int8_t>(numbers.width),
                                       &numbers.decoded[point * numbers.width]);
    }
    if (!stated.normalized || attribute.normalized() || !draco::IsDataTypeIntegral(attribute.data_type()))
        return numbers;
    const bool is_signed =
        stated.componentType == TINYGLTF_COMPONENT_TYPE_BYTE || stated.componentType == TINYGLTF_COMPONENT_TYPE_SHORT;
    const double largest = std::ldexp(is_signed ? 0.5 : 1.0, 8 * draco::DataTypeLength(attribute.data_type())) - 1;
    for (double& value : numbers.decoded) value = std::max(value / largest, -1.0);
    return numbers;
}

}  // namespace

Result<PrimitiveData> unpack_draco(const tinygltf::Model& model, Data& data, const tinygltf::Primitive& primitive) {
    const tinygltf::Value& packed = member(primitive.extensions, "KHR_draco_mesh_compression");
    HITLAB_TRY(bytes, data.view(index_or_none(member(packed, "bufferView"))));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) return fail("its Draco data is damaged: {}", excerpt(decoded.status().error_msg()));
    const draco::Mesh& mesh = *decoded.value();

    PrimitiveData unpacked{.indices = Numbers{.count = std::size_t{3} * mesh.num_faces(), .width = 1}};
    for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(face)))
            unpacked.indices->decoded.push_back(corner.value());
    }
    for (const auto& [name, accessor] : primitive.attributes) {
        const int id = index_or_none(member(member(packed, "attributes"), name.c_str()));
        if (id < 0) continue;
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
        if (!attribute || accessor < 0 || accessor >= std::ssize(model.accessors))
            return fail("its Draco data lacks {}", excerpt(name));
        unpacked.attributes[name] = draco_numbers(mesh, *attribute, model.accessors[accessor]);
    }
    return unpacked;
}

}  // namespace hitlab::gltf
