// Puts colliders from hitlab on prefabs and hitboxes on their bones, builds its levels, and writes a prefab's colliders out
// for hitlab to grade. Those commands are in the Project window's menu, under hitlab. Tools > hitlab opens the scene in
// hitlab. MIT licence, like hitlab.
#if UNITY_EDITOR
namespace Hitlab
{
    // Inside the namespace, these take precedence over a project's own classes, such as one called Path.
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.IO;
    using System.Linq;
    using UnityEditor;
    using UnityEngine;
#if !UNITY_6000_0_OR_NEWER
    using PhysicsMaterial = UnityEngine.PhysicMaterial;
    using PhysicsMaterialCombine = UnityEngine.PhysicMaterialCombine;
#endif

    public static class HitlabColliders
    {
        // The names of the child that holds what this script made. Nothing else is ever replaced.
        const string HolderName = "hitlab colliders", LevelHolderName = "hitlab level";
        // A holder has a child of this name if the Rigidbody and the joints of its bone are also this script's.
        const string RagdollMark = "hitlab ragdoll";
        const string LevelFormat = "hitlab-unity-level";
        // The friction of a collider without a material.
        const float DefaultFriction = 0.6f;

        [Serializable]
        public class OnBone
        {
            public string bone = "";
            public bool hasBonePlace;
            public Vector3 bonePosition;
            public int nodesBelowBone;
        }

        // Only a hitbox has a bone and a zone.
        [Serializable]
        public class Part : OnBone
        {
            public string name, type;
            public Vector3 position, size;
            public Quaternion rotation;
            public float radius, height;
            public Vector3[] vertices;
            public int[] triangles;
            public string zone = "";
        }

        // Its parent comes before it, and so do the bodies that it ignores. The axes are in the model's space.
        [Serializable]
        public class RagdollBody : OnBone
        {
            public int parent;
            public float mass, lowTwist, highTwist, swing1, swing2;
            public Vector3 axis, swingAxis;
            public int[] ignores;
        }

        // An empty type or a negative number leaves that setting unchanged.
        [Serializable]
        public class BodySettings
        {
            public string type = "";
            public int layer = -1;
            public float friction = -1, bounciness = -1, mass;
            public Vector3 centerOfMass, inertia;
            public Quaternion inertiaRotation;
        }

        [Serializable]
        public class Shape
        {
            public string name;
            public Part[] parts;
        }

        // An object of a level. Its parent comes before it.
        [Serializable]
        public class Node
        {
            public string name, model;
            public int parent, collider;
            public Vector3 position, modelScale, colliderScale;
            public Quaternion rotation;
            public BodySettings physics;
        }

        [Serializable]
        public class Contents
        {
            public string name;
            // These are set in a single collider's file.
            public bool hasBounds;
            public Vector3 boundsCenter, boundsSize;
            public BodySettings physics = new BodySettings();
            public Part[] parts, hitboxes;
            public RagdollBody[] ragdoll;
            // These are set in a level's file.
            public string models;
            public Shape[] colliders;
            public Node[] nodes;
        }

        [Serializable]
        public class ExportFile
        {
            public string format;
            public int version;
            public Contents unity;
        }

        // Keeps the meshes and materials of one prefab in one asset beside it. Each is made once, however many objects use it.
        // They go into a new file, which replaces the earlier one only once the prefab is saved.
        class AssetCache
        {
            readonly string path, draft;
            readonly Dictionary<Part, Mesh> meshes = new Dictionary<Part, Mesh>();
            readonly Dictionary<string, PhysicsMaterial> materials = new Dictionary<string, PhysicsMaterial>();
            bool exists;

            public AssetCache(string prefabPath)
            {
                path = Path.ChangeExtension(prefabPath, null) + " hitlab meshes.asset";
                draft = AssetDatabase.GenerateUniqueAssetPath(path);
            }

            public void Commit()
            {
                if (draft == path) return;
                AssetDatabase.DeleteAsset(path);
                string error = exists ? AssetDatabase.MoveAsset(draft, path) : "";
                if (!string.IsNullOrEmpty(error)) Debug.LogWarning("hitlab: the meshes stay in " + draft + ": " + error);
            }

            public void Discard()
            {
                if (exists) AssetDatabase.DeleteAsset(draft);
            }

            public Mesh MeshOf(Part part)
            {
                if (meshes.ContainsKey(part)) return meshes[part];
                var mesh = new Mesh { name = part.name, indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 };
                mesh.vertices = part.vertices;
                mesh.triangles = part.triangles;
                return meshes[part] = Keep(mesh);
            }

            public PhysicsMaterial MaterialOf(BodySettings body)
            {
                if (body.friction < 0 && body.bounciness < 0) return null;
                string name = "friction " + Number(body.friction) + ", bounciness " + Number(body.bounciness);
                if (materials.ContainsKey(name)) return materials[name];
                var material = new PhysicsMaterial { name = name };
                if (body.friction >= 0) material.staticFriction = material.dynamicFriction = body.friction;
                if (body.bounciness >= 0) material.bounciness = body.bounciness;
                // Unity averages two surfaces by default. With these modes the values hold against a collider without a material.
                material.bounceCombine = PhysicsMaterialCombine.Maximum;
                if (body.friction >= 0 && body.friction != DefaultFriction)
                    material.frictionCombine = body.friction < DefaultFriction ? PhysicsMaterialCombine.Minimum : PhysicsMaterialCombine.Maximum;
                return materials[name] = Keep(material);
            }

            T Keep<T>(T asset) where T : UnityEngine.Object
            {
                if (exists) AssetDatabase.AddObjectToAsset(asset, draft);
                else AssetDatabase.CreateAsset(asset, draft);
                exists = true;
                return asset;
            }
        }

        [MenuItem("Assets/hitlab/Apply collider files")]
        static void ApplySelected()
        {
            foreach (string selected in Selection.assetGUIDs.Select(guid => AssetDatabase.GUIDToAssetPath(guid)))
            {
                var files = Directory.Exists(selected) ? Directory.GetFiles(selected, "*.json", SearchOption.AllDirectories) : new[] { selected };
                foreach (string file in files)
                {
                    try { Apply(file.Replace('\\', '/')); }
                    catch (Exception error) { Debug.LogError("hitlab: " + file + ": " + error.Message); }
                }
            }
            AssetDatabase.SaveAssets();
        }

        public static void Apply(string file)
        {
            string text = File.ReadAllText(file);
            if (!text.Contains("hitlab-collider") && !text.Contains(LevelFormat)) return;
            ExportFile export = JsonUtility.FromJson<ExportFile>(text);
            if (export.format == LevelFormat && export.version > 1) throw new Exception("it needs a newer HitlabColliders.cs; export with --importer");
            if (export.format == LevelFormat) ApplyLevel(export.unity, file);
            else if (export.unity != null && (HasAny(export.unity.parts) || HasAny(export.unity.hitboxes))) ApplyCollider(export.unity, file);
            else throw new Exception("export it with --to unity");
        }

        static bool HasAny(Part[] parts) => parts != null && parts.Length > 0;

        // Finds the prefab of the file's model by its name, or makes one from the model.
        static void ApplyCollider(Contents contents, string file)
        {
            string modelPath = FindAsset(contents.name, false, FolderOf(file));
            GameObject model = modelPath == null ? null : AssetDatabase.LoadAssetAtPath<GameObject>(modelPath);
            string prefabPath = FindAsset(contents.name, true, FolderOf(file)) ?? MakePrefab(contents.name, model, modelPath);
            // A skinned mesh's bounds include its animations, so they cannot be compared.
            if (model != null && contents.hasBounds && !HasAny(contents.hitboxes)) WarnIfBoundsDiffer(model, contents, file);
            EditPrefab(prefabPath, HolderName, (root, holder, cache) =>
            {
                if (model != null) Attach(holder.transform, root, model);
                if (HasAny(contents.hitboxes)) AddHitboxes(root, holder, model == null ? root : model, contents, cache);
                else AddParts(holder, contents.parts, contents.physics, cache);
                SetUpBody(root, holder, contents.physics);
            });
        }

        // The parts are given in the rest pose. So their offsets from the bones are computed on the imported model, which is
        // never posed, and applied to the same bones in the prefab.
        static void AddHitboxes(GameObject root, GameObject loose, GameObject model, Contents contents, AssetCache cache)
        {
            // All bones are found before anything is added, since the model may be the prefab itself.
            var groups = contents.hitboxes.GroupBy(part => part.bone).Select(parts => new { parts, rest = FindBone(model, parts.First()) }).ToList();
            RagdollBody[] ragdoll = contents.ragdoll ?? new RagdollBody[0];
            AddRagdoll(root, ragdoll, ragdoll.Select(body => FindBone(model, body)).ToArray());
            foreach (var group in groups)
            {
                GameObject holder = loose;
                if (group.rest != null)
                {
                    Transform bone = FindInPrefab(root, group.rest);
                    Vector3 scale = group.rest.lossyScale;
                    holder = AddChild(bone.gameObject, HolderName, Vector3.zero, Quaternion.identity);
                    holder.transform.localScale = new Vector3(1 / scale.x, 1 / scale.y, 1 / scale.z);
                    foreach (Part part in group.parts)
                    {
                        part.position = Quaternion.Inverse(group.rest.rotation) * (part.position - group.rest.position);
                        part.rotation = Quaternion.Inverse(group.rest.rotation) * part.rotation;
                    }
                }
                // A humanoid's avatar allows no second object with a bone's name.
                foreach (Part part in group.parts) part.name += " hitbox";
                AddParts(holder, group.parts.ToArray(), contents.physics, cache);
            }
        }

        // The bodies are kinematic, so the animation moves them until the game sets isKinematic to false.
        static void AddRagdoll(GameObject root, RagdollBody[] bodies, Transform[] rests)
        {
            GameObject[] bones = rests.Select(rest => FindInPrefab(root, rest).gameObject).ToArray();
            GameObject taken = bones.FirstOrDefault(bone => bone.GetComponent<Rigidbody>() != null);
            if (taken != null) throw new Exception("the bone " + taken.name + " has a Rigidbody of its own; remove the earlier ragdoll first");
            for (int i = 0; i < bodies.Length; ++i)
            {
                AddChild(AddChild(bones[i], HolderName, Vector3.zero, Quaternion.identity), RagdollMark, Vector3.zero, Quaternion.identity);
                var rigid = bones[i].AddComponent<Rigidbody>();
                rigid.mass = bodies[i].mass;
                rigid.isKinematic = true;
                // A joint that holds nothing is the only way in which a prefab can store that two bodies do not collide.
                foreach (int other in bodies[i].ignores) bones[i].AddComponent<ConfigurableJoint>().connectedBody = bones[other].GetComponent<Rigidbody>();
                if (bodies[i].parent < 0) continue;
                var joint = bones[i].AddComponent<CharacterJoint>();
                joint.connectedBody = bones[bodies[i].parent].GetComponent<Rigidbody>();
                joint.axis = Quaternion.Inverse(rests[i].rotation) * bodies[i].axis;
                joint.swingAxis = Quaternion.Inverse(rests[i].rotation) * bodies[i].swingAxis;
                joint.lowTwistLimit = new SoftJointLimit { limit = bodies[i].lowTwist };
                joint.highTwistLimit = new SoftJointLimit { limit = bodies[i].highTwist };
                joint.swing1Limit = new SoftJointLimit { limit = bodies[i].swing1 };
                joint.swing2Limit = new SoftJointLimit { limit = bodies[i].swing2 };
                joint.enableProjection = true;
                joint.enablePreprocessing = false;
            }
        }

        // Returns null for a part without a bone. If the name is missing or ambiguous, the bone is found by its position.
        static Transform FindBone(GameObject model, OnBone part)
        {
            if (part.bone.Length == 0) return null;
            Transform[] all = model.GetComponentsInChildren<Transform>(true);
            Transform[] named = all.Where(each => each.name == part.bone).ToArray();
            float size = all.Max(each => (each.position - part.bonePosition).magnitude);
            if (named.Length == 1 && part.hasBonePlace && (named[0].position - part.bonePosition).magnitude > 0.02f * size)
                Debug.LogWarning("hitlab: the bone " + part.bone + " of " + model.name + " is at " + named[0].position + ", but its hitboxes were made for one at " +
                                 part.bonePosition + ". Check the model's Scale Factor, or export with --unit-scale.");
            if (named.Length == 1) return named[0];
            Transform found = all.Where(each => part.hasBonePlace && (each.position - part.bonePosition).magnitude <= 1e-3f * size)
                .OrderBy(each => Math.Abs(each.GetComponentsInChildren<Transform>(true).Length - 1 - part.nodesBelowBone)).FirstOrDefault();
            if (found == null) throw new Exception(model.name + " has no bone called " + part.bone + ". If it is imported with Optimize Game Objects, expose that bone.");
            return found;
        }

        // Finds the prefab's instance of a model's transform. In an unpacked prefab, only the name can be matched.
        static Transform FindInPrefab(GameObject root, Transform original)
        {
            Transform[] all = root.GetComponentsInChildren<Transform>(true);
            Transform found = all.FirstOrDefault(each => each == original || PrefabUtility.GetCorrespondingObjectFromOriginalSource(each.gameObject) == original.gameObject);
            if (found == null) found = all.FirstOrDefault(each => each.name == original.name);
            if (found == null) throw new Exception("the prefab " + root.name + " has no bone called " + original.name);
            return found;
        }

        // Makes a prefab beside the file, with an object for each of its nodes.
        static void ApplyLevel(Contents level, string file)
        {
            GameObject models = level.models.Length == 0 ? null : AssetDatabase.LoadAssetAtPath<GameObject>(FolderOf(file) + "/" + level.models);
            if (models == null && level.models.Length > 0) throw new Exception(level.models + " must be in the same folder");
            string prefabPath = Path.ChangeExtension(file, ".prefab");
            if (AssetDatabase.LoadAssetAtPath<GameObject>(prefabPath) == null) SaveAndDestroy(new GameObject(level.name), prefabPath);
            EditPrefab(prefabPath, LevelHolderName, (root, holder, cache) =>
            {
                var made = new List<GameObject>();
                foreach (Node node in level.nodes)
                {
                    GameObject target = AddChild(node.parent < 0 ? holder : made[node.parent], node.name, node.position, node.rotation);
                    target.layer = Math.Max(node.physics.layer, 0);
                    made.Add(target);
                    if (node.model.Length > 0) AddModel(Scaled(target, "model", node.modelScale), models, node.model);
                    if (node.collider < 0) continue;
                    AddParts(Scaled(target, "colliders", node.colliderScale), level.colliders[node.collider].parts, node.physics, cache);
                    SetUpBody(target, target, node.physics);
                }
            });
        }

        // Deletes what an earlier run made, then calls `fill` with the prefab's root and a new holder. If that fails, the
        // prefab and its meshes stay as they were.
        static void EditPrefab(string path, string holderName, Action<GameObject, GameObject, AssetCache> fill)
        {
            GameObject root = PrefabUtility.LoadPrefabContents(path);
            var cache = new AssetCache(path);
            bool isSaved = false;
            try
            {
                // A holder inside a nested prefab belongs to that prefab, and is kept.
                var earlier = root.GetComponentsInChildren<Transform>(true)
                    .Where(each => each.name == holderName && !PrefabUtility.IsPartOfPrefabInstance(each.gameObject)).ToList();
                var ragdoll = earlier.Where(old => old.GetComponentsInChildren<Transform>(true).Any(each => each.name == RagdollMark)).Select(old => old.parent).ToList();
                foreach (Joint joint in ragdoll.SelectMany(bone => bone.GetComponents<Joint>()).ToList()) UnityEngine.Object.DestroyImmediate(joint);
                foreach (Rigidbody rigid in ragdoll.SelectMany(bone => bone.GetComponents<Rigidbody>()).ToList()) UnityEngine.Object.DestroyImmediate(rigid);
                foreach (Transform old in earlier) UnityEngine.Object.DestroyImmediate(old.gameObject);
                fill(root, AddChild(root, holderName, Vector3.zero, Quaternion.identity), cache);
                AssetDatabase.SaveAssets();
                PrefabUtility.SaveAsPrefabAsset(root, path, out isSaved);
                if (!isSaved) throw new Exception("Unity cannot save " + path);
            }
            finally
            {
                PrefabUtility.UnloadPrefabContents(root);
                if (isSaved) cache.Commit();
                else cache.Discard();
            }
        }

        // Parents the holder to the model, wherever that is in the prefab. An imported model's root often has a rotation, a
        // scale and a pivot of its own. The parts already include those, so the holder undoes them.
        static void Attach(Transform holder, GameObject root, GameObject model)
        {
            Transform instance = root.GetComponentsInChildren<Transform>(true)
                .FirstOrDefault(each => PrefabUtility.GetCorrespondingObjectFromOriginalSource(each.gameObject) == model);
            if (instance == null) return;
            Transform imported = model.transform;
            holder.SetParent(instance, false);
            holder.localPosition = imported.InverseTransformPoint(Vector3.zero);
            holder.localRotation = Quaternion.Inverse(imported.localRotation);
            holder.localScale = new Vector3(1 / imported.localScale.x, 1 / imported.localScale.y, 1 / imported.localScale.z);
        }

        static string FolderOf(string path) => Path.GetDirectoryName(path).Replace('\\', '/');

        // An asset in the same folder is preferred. "t:Model" would miss a glTF, since a plug-in imports that.
        static string FindAsset(string name, bool prefab, string folder)
        {
            var paths = AssetDatabase.FindAssets("t:GameObject").Select(guid => AssetDatabase.GUIDToAssetPath(guid)).Distinct()
                .Where(path => Path.ChangeExtension(path, null).EndsWith("/" + name, StringComparison.Ordinal) && prefab == path.EndsWith(".prefab")).ToList();
            var beside = paths.Where(path => FolderOf(path) == folder).ToList();
            if (beside.Count == 0 && paths.Count > 1) throw new Exception("several assets are called " + name + "; move the file beside the right one");
            return beside.Concat(paths).FirstOrDefault();
        }

        static string MakePrefab(string name, GameObject model, string modelPath)
        {
            if (model == null) throw new Exception("there is no prefab or model called " + name);
            string prefabPath = Path.ChangeExtension(modelPath, ".prefab");
            SaveAndDestroy((GameObject)PrefabUtility.InstantiatePrefab(model), prefabPath);
            return prefabPath;
        }

        static void SaveAndDestroy(GameObject instance, string prefabPath)
        {
            PrefabUtility.SaveAsPrefabAsset(instance, prefabPath);
            UnityEngine.Object.DestroyImmediate(instance);
        }

        static void WarnIfBoundsDiffer(GameObject model, Contents body, string file)
        {
            var instance = (GameObject)PrefabUtility.InstantiatePrefab(model);
            Bounds[] all = instance.GetComponentsInChildren<Renderer>().Select(renderer => renderer.bounds).ToArray();
            UnityEngine.Object.DestroyImmediate(instance);
            if (all.Length == 0) return;
            Bounds bounds = all[0];
            foreach (Bounds each in all) bounds.Encapsulate(each);
            if ((bounds.center - body.boundsCenter).magnitude + (bounds.size - body.boundsSize).magnitude < 0.05f * body.boundsSize.magnitude) return;
            Debug.LogWarning("hitlab: " + file + " was made for a model of size " + body.boundsSize + " at " + body.boundsCenter + ", but Unity imports it with size " +
                             bounds.size + " at " + bounds.center + ". Check its Scale Factor, or export with --unit-scale.");
        }

        static GameObject AddChild(GameObject parent, string name, Vector3 position, Quaternion rotation)
        {
            var child = new GameObject(name) { layer = parent.layer };
            child.transform.SetParent(parent.transform, false);
            child.transform.localPosition = position;
            child.transform.localRotation = rotation;
            return child;
        }

        // Returns the object itself for a scale of 1, and otherwise a new child, so that its other children are not scaled.
        static GameObject Scaled(GameObject target, string name, Vector3 scale)
        {
            if (scale == Vector3.one) return target;
            GameObject child = AddChild(target, name, Vector3.zero, Quaternion.identity);
            child.transform.localScale = scale;
            return child;
        }

        static void AddModel(GameObject target, GameObject models, string name)
        {
            // Unity makes a file's only node its root, and names that after the file. Transform.Find would read a slash as a path.
            Transform source = models.GetComponentsInChildren<Transform>(true).FirstOrDefault(each => each.name == name) ?? models.transform;
            if (source.GetComponent<MeshFilter>() == null) throw new Exception(models.name + " has no mesh called " + name);
            target.AddComponent<MeshFilter>().sharedMesh = source.GetComponent<MeshFilter>().sharedMesh;
            target.AddComponent<MeshRenderer>().sharedMaterials = source.GetComponent<MeshRenderer>().sharedMaterials;
        }

        static void AddParts(GameObject holder, Part[] parts, BodySettings body, AssetCache cache)
        {
            if (body.layer >= 0) holder.layer = body.layer;
            foreach (Part part in parts)
            {
                Collider collider = AddCollider(AddChild(holder, part.name, part.position, part.rotation), part, cache);
                collider.isTrigger = body.type == "trigger";
                collider.sharedMaterial = cache.MaterialOf(body);
                if (part.zone.Length == 0) continue;
                if (!UnityEditorInternal.InternalEditorUtility.tags.Contains(part.zone)) UnityEditorInternal.InternalEditorUtility.AddTag(part.zone);
                collider.gameObject.tag = part.zone;
            }
        }

        static Collider AddCollider(GameObject target, Part part, AssetCache cache)
        {
            if (part.type == "box")
            {
                var box = target.AddComponent<BoxCollider>();
                box.size = part.size;
                return box;
            }
            if (part.type == "sphere")
            {
                var sphere = target.AddComponent<SphereCollider>();
                sphere.radius = part.radius;
                return sphere;
            }
            if (part.type == "capsule")
            {
                var capsule = target.AddComponent<CapsuleCollider>();
                capsule.direction = 1;
                capsule.radius = part.radius;
                capsule.height = part.height;
                return capsule;
            }
            var faceted = target.AddComponent<MeshCollider>();
            faceted.convex = part.type == "hull";
            faceted.sharedMesh = cache.MeshOf(part);
            return faceted;
        }

        // The mass properties are in the space of `frame`. A Rigidbody needs them in its own space, without its scale.
        static void SetUpBody(GameObject target, GameObject frame, BodySettings body)
        {
            Rigidbody rigid = target.GetComponent<Rigidbody>();
            if (body.type == "static" && rigid != null) rigid.isKinematic = true;
            if (body.type != "moving") return;
            if (rigid == null) rigid = target.AddComponent<Rigidbody>();
            Quaternion toBody = Quaternion.Inverse(target.transform.rotation);
            rigid.isKinematic = false;
            rigid.mass = body.mass;
            rigid.centerOfMass = toBody * (frame.transform.TransformPoint(body.centerOfMass) - target.transform.position);
            rigid.inertiaTensor = body.inertia;
            rigid.inertiaTensorRotation = toBody * frame.transform.rotation * body.inertiaRotation;
        }

        [MenuItem("Assets/hitlab/Write this prefab's colliders")]
        static void WriteSelected()
        {
            foreach (GameObject prefab in Selection.gameObjects)
            {
                string path = EditorUtility.SaveFilePanel("Write colliders", "", prefab.name + ".collider.json", "json");
                if (path.Length > 0) File.WriteAllText(path, Describe(prefab));
            }
        }

        // Returns the colliders as a collider file, in hitlab's axes. Triggers are left out.
        public static string Describe(GameObject root)
        {
            var parts = root.GetComponentsInChildren<Collider>().Where(collider => collider.enabled && !collider.isTrigger).Select(collider => DescribePart(collider, collider.transform));
            return "{\"format\": \"hitlab-collider\", \"version\": 1, \"parts\": [\n  " + string.Join(",\n  ", parts.Where(part => part != null)) + "\n]}\n";
        }

        // Returns null for a kind that hitlab lacks. `at` places the part.
        internal static string DescribePart(Collider collider, Transform at)
        {
            float[] scale = { Math.Abs(at.lossyScale.x), Math.Abs(at.lossyScale.y), Math.Abs(at.lossyScale.z) };
            var box = collider as BoxCollider;
            var sphere = collider as SphereCollider;
            var capsule = collider as CapsuleCollider;
            var shape = collider as MeshCollider;
            if (box != null)
            {
                Quaternion q = at.rotation;
                return "{\"type\": \"box\", \"center\": " + Point(at.TransformPoint(box.center)) + ", \"size\": " +
                       List(Math.Abs(box.size.x) * scale[0], Math.Abs(box.size.y) * scale[1], Math.Abs(box.size.z) * scale[2]) + ", \"rotation\": " + List(q.x, -q.y, -q.z, q.w) + "}";
            }
            if (sphere != null)
                return "{\"type\": \"sphere\", \"center\": " + Point(at.TransformPoint(sphere.center)) + ", \"radius\": " + Number(sphere.radius * scale.Max()) + "}";
            if (capsule != null)
            {
                int axis = capsule.direction;
                float radius = capsule.radius * Math.Max(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
                Vector3 half = at.rotation * new Vector3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0) * Math.Max(0, capsule.height * scale[axis] / 2 - radius);
                Vector3 center = at.TransformPoint(capsule.center);
                return "{\"type\": \"capsule\", \"a\": " + Point(center - half) + ", \"b\": " + Point(center + half) + ", \"radius\": " + Number(radius) + "}";
            }
            if (shape != null && shape.sharedMesh != null)
            {
                string vertices = "\"vertices\": [" + string.Join(", ", shape.sharedMesh.vertices.Select(vertex => Point(at.TransformPoint(vertex)))) + "]";
                if (shape.convex) return "{\"type\": \"hull\", " + vertices + "}";
                // Mirroring X reverses the winding, unless the object's own scale has done so already.
                int second = at.lossyScale.x * at.lossyScale.y * at.lossyScale.z < 0 ? 1 : 2;
                int[] indices = shape.sharedMesh.triangles;
                var triangles = new List<string>();
                for (int i = 0; i < indices.Length; i += 3) triangles.Add("[" + indices[i] + ", " + indices[i + second] + ", " + indices[i + 3 - second] + "]");
                return "{\"type\": \"mesh\", " + vertices + ", \"triangles\": [" + string.Join(", ", triangles) + "]}";
            }
            Debug.LogWarning("hitlab: left out the " + collider.GetType().Name + " on " + collider.name);
            return null;
        }

        internal static string Number(float value) => value.ToString("R", CultureInfo.InvariantCulture);
        internal static string List(params float[] values) => "[" + string.Join(", ", values.Select(value => Number(value))) + "]";
        internal static string Point(Vector3 point) => List(-point.x, point.y, point.z);
    }

    // Writes the loaded scenes as a scene of hitlab's, with an object for each GameObject that is drawn or collides.
    public class HitlabScene
    {
        const string ProgramKey = "hitlab.program", FileName = "scene.json";

        readonly string folder;
        readonly Transform origin;
        readonly Dictionary<Mesh, string> models = new Dictionary<Mesh, string>();
        int files;

        HitlabScene(string folder, Transform origin)
        {
            this.folder = folder;
            this.origin = origin;
        }

        [MenuItem("Tools/hitlab/Open this scene in hitlab")]
        public static void Open()
        {
            string program = EditorPrefs.GetString(ProgramKey, "");
            if (!File.Exists(program)) program = EditorUtility.OpenFilePanel("Locate hitlab", "", "");
            if (program.Length == 0) return;
            EditorPrefs.SetString(ProgramKey, program);
            var scenes = Enumerable.Range(0, UnityEngine.SceneManagement.SceneManager.sceneCount).Select(index => UnityEngine.SceneManagement.SceneManager.GetSceneAt(index));
            // Each window gets its own folder, and Unity empties Temp when it quits.
            string folder = Path.GetFullPath(Path.Combine("Temp", "hitlab", Guid.NewGuid().ToString("N")));
            Write(scenes.Where(scene => scene.isLoaded).SelectMany(scene => scene.GetRootGameObjects()), folder);
            System.Diagnostics.Process.Start(new System.Diagnostics.ProcessStartInfo(program, FileName) { WorkingDirectory = folder, UseShellExecute = false });
        }

        static void Write(IEnumerable<GameObject> roots, string folder)
        {
            Directory.CreateDirectory(folder);
            Transform[] all = roots.Where(root => root.activeInHierarchy).SelectMany(root => root.GetComponentsInChildren<Transform>()).ToArray();
            var farLevels = new HashSet<Renderer>(all.SelectMany(each => each.GetComponents<LODGroup>())
                .SelectMany(group => group.GetLODs().Skip(1).SelectMany(level => level.renderers).Except(group.GetLODs().Take(1).SelectMany(level => level.renderers))));
            var origin = new GameObject("hitlab");
            try
            {
                var writer = new HitlabScene(folder, origin.transform);
                var objects = all.SelectMany(each => writer.ObjectsOf(each, farLevels));
                var layers = Enumerable.Range(0, 32).Select(layer => Text(LayerMask.LayerToName(layer)));
                File.WriteAllText(Path.Combine(folder, FileName), "{\"format\": \"hitlab-scene\", \"version\": 1, \"layer_names\": [" + string.Join(", ", layers) + "],\n" +
                    Player(all.SelectMany(each => each.GetComponents<CharacterController>())) + "\"objects\": [\n" + string.Join(",\n", objects) + "\n]}\n");
            }
            finally { UnityEngine.Object.DestroyImmediate(origin); }
        }

        // Its triggers are an object of their own.
        IEnumerable<string> ObjectsOf(Transform at, HashSet<Renderer> farLevels)
        {
            Collider[] colliders = at.GetComponents<Collider>().Where(each => each.enabled && !(each is CharacterController)).ToArray();
            var renderer = at.GetComponent<MeshRenderer>();
            var filter = at.GetComponent<MeshFilter>();
            bool isDrawn = renderer != null && renderer.enabled && !farLevels.Contains(renderer) && filter != null && filter.sharedMesh != null;
            Mesh mesh = isDrawn && filter.sharedMesh.triangles.Length > 0 ? filter.sharedMesh : null;
            var rigid = at.GetComponent<Rigidbody>();
            string body = rigid != null && !rigid.isKinematic ? "\"moving\", \"mass\": " + HitlabColliders.Number(rigid.mass) : "\"static\"";

            var terrain = colliders.OfType<TerrainCollider>().FirstOrDefault(each => each.terrainData != null);
            if (terrain != null) yield return Describe(at, true, "\"model\": " + Text(WriteTerrain(terrain.terrainData)), "\"static\"");
            Collider[] solids = colliders.Where(each => !each.isTrigger && !(each is TerrainCollider)).ToArray();
            var only = solids.Length == 1 ? solids[0] as MeshCollider : null;
            string collider = only != null && mesh != null && only.sharedMesh == mesh && !only.convex ? "\"mesh\"" : Parts(solids);
            if (mesh != null) yield return Describe(at, false, "\"model\": " + Text(ModelOf(mesh)) + ", \"collider\": " + (collider ?? "\"none\""), body);
            else if (collider != null) yield return Describe(at, false, "\"collider\": " + collider, body);
            string triggers = Parts(colliders.Where(each => each.isTrigger));
            if (triggers != null) yield return Describe(at, false, "\"collider\": " + triggers, "\"trigger\"");
        }

        string Parts(IEnumerable<Collider> colliders)
        {
            string[] parts = colliders.Select(each => HitlabColliders.DescribePart(each, origin)).Where(part => part != null).ToArray();
            return parts.Length == 0 ? null : "{\"parts\": [" + string.Join(", ", parts) + "]}";
        }

        // A terrain neither turns nor scales.
        static string Describe(Transform at, bool isTerrain, string contents, string motion)
        {
            Quaternion q = isTerrain ? Quaternion.identity : at.rotation;
            Vector3 scale = isTerrain ? Vector3.one : at.lossyScale;
            return "{\"name\": " + Text(PathOf(at)) + ", \"position\": " + HitlabColliders.Point(at.position) + ", \"rotation\": " + HitlabColliders.List(q.x, -q.y, -q.z, q.w) +
                   ", \"scale\": " + HitlabColliders.List(scale.x, scale.y, scale.z) + ", \"layer\": " + at.gameObject.layer + ", \"body\": {\"motion\": " + motion + "}, " + contents + "}";
        }

        static string Player(IEnumerable<CharacterController> characters)
        {
            CharacterController player = characters.OrderBy(each => each.gameObject.tag != "Player").FirstOrDefault();
            if (player == null) return "";
            Vector3 scale = player.transform.lossyScale;
            float radius = player.radius * Math.Max(Math.Abs(scale.x), Math.Abs(scale.z)), height = Math.Max(2 * radius, player.height * Math.Abs(scale.y));
            return "\"walk\": {\"radius\": " + HitlabColliders.Number(radius) + ", \"height\": " + HitlabColliders.Number(height) +
                   ", \"step\": " + HitlabColliders.Number(Math.Min(player.stepOffset, height)) + ", \"slope\": " + HitlabColliders.Number(Math.Min(player.slopeLimit, 89)) +
                   ", \"from\": " + HitlabColliders.Point(player.transform.TransformPoint(player.center) - new Vector3(0, height / 2, 0)) + "},\n";
        }

        string ModelOf(Mesh mesh) => models.ContainsKey(mesh) ? models[mesh] : models[mesh] = WriteObj(mesh.vertices, mesh.triangles);

        string WriteTerrain(TerrainData data)
        {
            int side = data.heightmapResolution;
            float[,] heights = data.GetHeights(0, 0, side, side);
            bool[,] isSolid = data.GetHoles(0, 0, side - 1, side - 1);
            var vertices = new Vector3[side * side];
            var triangles = new List<int>();
            for (int i = 0; i < vertices.Length; ++i)
            {
                int x = i % side, z = i / side;
                vertices[i] = Vector3.Scale(data.size, new Vector3(x / (side - 1f), heights[z, x], z / (side - 1f)));
                if (x + 1 < side && z + 1 < side && isSolid[z, x]) triangles.AddRange(new[] { i, i + side, i + side + 1, i, i + side + 1, i + 1 });
            }
            return WriteObj(vertices, triangles.ToArray());
        }

        // Mirroring X reverses the winding.
        string WriteObj(Vector3[] vertices, int[] triangles)
        {
            string name = "mesh_" + ++files + ".obj";
            var points = vertices.Select(v => "v " + HitlabColliders.Number(-v.x) + " " + HitlabColliders.Number(v.y) + " " + HitlabColliders.Number(v.z));
            var faces = Enumerable.Range(0, triangles.Length / 3).Select(t => "f " + (triangles[3 * t] + 1) + " " + (triangles[3 * t + 2] + 1) + " " + (triangles[3 * t + 1] + 1));
            File.WriteAllLines(Path.Combine(folder, name), points.Concat(faces));
            return name;
        }

        static string PathOf(Transform at) => at.parent == null ? at.name : PathOf(at.parent) + "/" + at.name;
        static string Text(string text) => "\"" + string.Concat(text.Select(c => c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString())) + "\"";
    }
}
#endif
