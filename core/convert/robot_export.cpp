#include "core/convert/robot_export.hpp"

namespace hitlab {
namespace {

Json pair_names(const Robot& robot, const LinkPair& pair) {
    return Json::array(std::array{robot.link_name(pair.first), robot.link_name(pair.second)});
}

}  // namespace

Json::Members robot_report(const Robot& robot, const RobotFit& fit) {
    std::vector<Json> links, ignored, pairs;
    for (int index = 0; index < robot.link_count(); ++index) {
        const LinkFit& link = fit.links[index];
        links.push_back(Json::object({{"name", robot.link_name(index)},
                                      {"parts", link.collider ? link.collider->parts().size() : 0},
                                      {"gap", link.gap.gap()},
                                      {"bulge", link.gap.bulge},
                                      {"uncovered", link.gap.uncovered},
                                      {"max_gap", link.max_gap}}));
    }
    const SelfCollision& survey = fit.self_collision;
    for (const PairFinding& pair : survey.pairs) {
        const Json names = pair_names(robot, pair.links);
        if (pair.is_ignored()) ignored.push_back(names);
        pairs.push_back(Json::object({{"links", names},
                                      {"class", pair_class_names[static_cast<std::size_t>(pair.verdict)]},
                                      {"touching", pair.touching},
                                      {"false_contacts", pair.false_contacts},
                                      {"missed", pair.missed},
                                      {"widest_false_contact", pair.widest_false_contact}}));
    }
    return {{"links", Json::array(links)},
            {"ignored_pairs", Json::array(ignored)},
            {"pairs", Json::array(pairs)},
            {"self_collision", Json::object({{"poses", survey.poses},
                                             {"colliding", survey.colliding},
                                             {"disagreement", survey.disagreement()},
                                             {"false_alarms", survey.false_alarms},
                                             {"missed", survey.missed},
                                             {"widest_false_contact", survey.widest_false_contact}})}};
}

Json pose_report(const Robot& robot, const RobotFit& fit, const JointValues& values) {
    const std::vector<Affine> places = robot.places(values);
    const Affine into_root = places[0].inverse();
    std::vector<Json> links, touching;
    for (int link = 0; link < robot.link_count(); ++link) {
        const Transform place = Transform::from(into_root * places[link]);
        links.push_back(Json::object(
            {{"name", robot.link_name(link)}, {"position", place.position}, {"rotation", place.rotation}}));
    }
    const LinkShapes shapes(robot, fit.colliders());
    for (const PairFinding& pair : fit.self_collision.pairs) {
        if (!pair.is_ignored() && shapes.colliders_touch(pair.links, places))
            touching.push_back(pair_names(robot, pair.links));
    }
    return Json::object({{"links", Json::array(links)}, {"touching", Json::array(touching)}});
}

}  // namespace hitlab
