// Writes a robot as an articulation: a rigid body for each link, side by side, and a joint between each and its parent.

#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/engines/usd/usd.hpp"

namespace hitlab::writers {
namespace {

class RobotUsd {
public:
    RobotUsd(const RobotJob& job, std::vector<std::string>& notes)
        : job_(job),
          robot_(job.robot),
          notes_(notes),
          start_(job.start_pose()),
          places_(job.places_in(start_)),
          root_{"Xform", usd_name(robot_.name), {"PhysicsArticulationRootAPI"}},
          is_body_(robot_.links.size()) {
        UniqueNames names, joint_names;
        names.take("joints");
        for (int link = 0; link < robot_.link_count(); ++link) {
            const std::string& joint = robot_.tree.joints[link].name;
            names_.push_back(names.take(usd_name(robot_.link_name(link))));
            joint_names_.push_back(
                joint_names.take(usd_name(joint.empty() ? robot_.link_name(link) + "_joint" : joint)));
        }
        // A link that is only a frame on another needs no body.
        for (int link = robot_.link_count() - 1; link >= 0; --link) {
            const Link& own = robot_.links[link];
            is_body_[link] =
                is_body_[link] || own.joint != JointType::fixed || job.colliders[link] || own.visual || has_mass(own);
            if (link > 0 && is_body_[link]) is_body_[robot_.parent_of(link)] = true;
        }
        if (robot_.link_name(0) == "world" && !robot_.links[0].hull) is_body_[0] = false;
    }

    std::string file() {
        UsdPrim joints{"Scope", "joints"};
        for (int link = 0; link < robot_.link_count(); ++link) {
            if (!is_body_[link]) continue;
            root_.children.push_back(body_of(link));
            if (robot_.links[link].joint != JointType::floating && !(job_.has_free_base && is_on_the_world(link)))
                joints.children.push_back(joint_of(link));
        }
        root_.children.push_back(std::move(joints));
        note_links(notes_, massless_, "had no mass, and got that of its collider filled with water, or a milligram");
        return usd_file(root_, 'Z');
    }

private:
    static bool has_mass(const Link& link) { return link.inertial && link.inertial->mass > 0; }
    [[nodiscard]] bool is_on_the_world(int link) const { return link == 0 || !is_body_[robot_.parent_of(link)]; }
    [[nodiscard]] std::string path_of(int link) const { return fmt::format("</{}/{}>", root_.name, names_[link]); }

    UsdPrim body_of(int index) {
        const Link& link = robot_.links[index];
        UsdPrim body{"Xform", names_[index], {"PhysicsRigidBodyAPI"}};
        const Transform place = Transform::from(places_[index]);
        body.set_pose({place.position, place.rotation});
        if (!has_mass(link) && job_.colliders[index]) massless_.push_back(robot_.link_name(index));
        body.set_mass(has_mass(link) ? with_possible_inertia(*link.inertial).value_or(*link.inertial)
                                     : stand_in_mass(job_.colliders[index]));
        add_filtered_pairs(index, body);
        if (const int mesh = robot_.tree.nodes[index].mesh; mesh >= 0)
            body.children.push_back(usd_visual("visual", robot_.tree.meshes[mesh].model, robot_.tree.materials));
        for (const Shape& part :
             job_.colliders[index] ? std::span(job_.colliders[index]->parts()) : std::span<const Part>()) {
            const Result<Hull> hull = as_mesh(part) ? Hull::around(as_mesh(part)->vertices) : fail("it is convex");
            body.children.push_back(
                usd_collider(fmt::format("collision_{}", body.children.size()), hull ? Shape(*hull) : part));
        }
        for (int frame = index + 1; frame < robot_.link_count(); ++frame) {
            int carrier = frame;
            while (carrier > 0 && !is_body_[carrier]) carrier = robot_.parent_of(carrier);
            if (carrier != index) continue;
            const Transform own = Transform::from(places_[index].inverse() * places_[frame]);
            body.children.emplace_back(UsdPrim{"Xform", "frame_" + names_[frame]})
                .set_pose({own.position, own.rotation});
        }
        return body;
    }

    void add_filtered_pairs(int link, UsdPrim& body) const {
        std::vector<std::string> others;
        for (const PairFinding& pair : job_.self_collision.pairs) {
            if (pair.links.first == link && pair.is_ignored() && is_body_[pair.links.second])
                others.push_back(path_of(pair.links.second));
        }
        if (others.empty()) return;
        body.schemas.emplace_back("PhysicsFilteredPairsAPI");
        body.set("rel physics:filteredPairs = [{}]", join(others, ", "));
    }

    [[nodiscard]] UsdPrim joint_of(int index) const {
        const Link& link = robot_.links[index];
        const Joint& joint = robot_.tree.joints[index];
        const char* const type = link.joint == JointType::planar ? ""
                                 : !link.has_value()             ? "Fixed"
                                 : joint.slides                  ? "Prismatic"
                                                                 : "Revolute";
        UsdPrim prim{fmt::format("Physics{}Joint", type), joint_names_[index]};
        // The joint's frames have its axis as their Z, and coincide at the value 0.
        const Affine frame = link.joint == JointType::fixed ? Affine{} : Affine{basis_around(joint.axis), joint.anchor};
        Joint unlimited = joint;
        std::tie(unlimited.lower, unlimited.upper) = std::pair(-infinity, infinity);
        const Affine above = index == 0               ? places_[0]
                             : is_on_the_world(index) ? places_[robot_.parent_of(index)]
                                                      : Affine{};
        const std::array frames{
            Transform::from(above * robot_.tree.nodes[index].place.affine() * unlimited.motion(0) * frame),
            Transform::from(frame)};
        if (!is_on_the_world(index)) prim.set("rel physics:body0 = {}", path_of(robot_.parent_of(index)));
        prim.set("rel physics:body1 = {}", path_of(index));
        for (const int side : {0, 1}) {
            prim.set("point3f physics:localPos{} = {}", side, usd_value(frames[side].position));
            prim.set("quatf physics:localRot{} = {}", side, usd_value(frames[side].rotation));
        }
        if (link.has_value()) add_motion(index, prim);
        // A limit that ends before it starts locks its axis.
        for (const char* axis :
             link.joint == JointType::planar ? std::vector{"transZ", "rotX", "rotY"} : std::vector<const char*>()) {
            prim.schemas.push_back(fmt::format("PhysicsLimitAPI:{}", axis));
            prim.set("float limit:{}:physics:low = 1", axis);
            prim.set("float limit:{}:physics:high = -1", axis);
        }
        return prim;
    }

    void add_motion(int index, UsdPrim& prim) const {
        const Joint& joint = robot_.tree.joints[index];
        const auto unit_of = [](const Joint& any) { return any.slides ? 1 : 180 / pi; };
        const double unit = unit_of(joint);
        prim.set("uniform token physics:axis = \"Z\"");
        if (std::isfinite(joint.upper - joint.lower)) {
            prim.set("float physics:lowerLimit = {}", joint.lower * unit);
            prim.set("float physics:upperLimit = {}", joint.upper * unit);
        }
        if (const std::optional<Mimic>& mimic = robot_.links[index].mimic) {
            // UsdPhysics has no mimic joint. PhysX holds this joint's value, plus gearing times the leader's, plus
            // offset, at 0.
            prim.schemas.emplace_back("PhysxMimicJointAPI:rotZ");
            prim.set("float physxMimicJoint:rotZ:gearing = {}",
                     -mimic->multiplier * unit / unit_of(robot_.tree.joints[mimic->leader]));
            prim.set("float physxMimicJoint:rotZ:offset = {}", -mimic->offset * unit + 0.0);
            prim.set("rel physxMimicJoint:rotZ:referenceJoint = </{}/joints/{}>", root_.name,
                     joint_names_[mimic->leader]);
        }
        if (!robot_.is_driven(index)) return;
        const JointDrive drive = JointDrive::of(robot_, index);
        const char* const kind = joint.slides ? "linear" : "angular";
        prim.schemas.push_back(fmt::format("PhysicsDriveAPI:{}", kind));
        prim.set("float drive:{}:physics:stiffness = {}", kind, drive.stiffness / unit);
        prim.set("float drive:{}:physics:damping = {}", kind, (drive.damping + robot_.links[index].damping) / unit);
        prim.set("float drive:{}:physics:targetPosition = {}", kind, start_[index] * unit);
        if (robot_.links[index].effort > 0)
            prim.set("float drive:{}:physics:maxForce = {}", kind, robot_.links[index].effort);
    }

    const RobotJob& job_;
    const Robot& robot_;
    std::vector<std::string>& notes_;
    JointValues start_;
    std::vector<Affine> places_;
    UsdPrim root_;
    std::vector<bool> is_body_;
    std::vector<std::string> names_, joint_names_, massless_;
};

}  // namespace

Result<Exported> robot_usd(const RobotJob& job) {
    Exported exported;
    std::string text = RobotUsd(job, exported.notes).file();
    exported.files.push_back({job.path, std::move(text)});
    return exported;
}

}  // namespace hitlab::writers
