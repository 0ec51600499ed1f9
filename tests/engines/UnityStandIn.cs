// As much of Unity as HitlabColliders.cs uses, written from its documentation, so that the script can be compiled and run
// without Unity. It checks the script's own logic and its reading of our files, not how Unity behaves.
#pragma warning disable 626, 660, 661

namespace UnityEngine
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text.RegularExpressions;
#if !UNITY_6000_0_OR_NEWER
    using PhysicsMaterial = PhysicMaterial;
#endif

    public partial struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero => new Vector3();
        public static Vector3 one => new Vector3(1, 1, 1);
        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Cross(Vector3 a, Vector3 b) => new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float b) => new Vector3(a.x * b, a.y * b, a.z * b);
        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        Vector3 Axis => new Vector3(x, y, z);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.x, -q.y, -q.z, q.w);
        public static Vector3 operator *(Quaternion q, Vector3 v) => v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2;
        public static Quaternion operator *(Quaternion a, Quaternion b)
        {
            Vector3 v = a.Axis * b.w + b.Axis * a.w + Vector3.Cross(a.Axis, b.Axis);
            return new Quaternion(v.x, v.y, v.z, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
        }
    }

    public enum HideFlags { None, HideAndDontSave }

    public class Object
    {
        public HideFlags hideFlags;
        public virtual string name { get; set; }
        // The file that holds it. A saved prefab loses its reference to an object that is in no file.
        public string AssetPath;
        public Object ShallowCopy() => (Object)MemberwiseClone();
        public static void DestroyImmediate(Object target)
        {
            if (target is Component component) component.gameObject.Remove(component);
            else ((GameObject)target).transform.SetParent(null, false);
        }
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T[] GetComponents<T>() => gameObject.GetComponents<T>();
        public T[] GetComponentsInChildren<T>(bool inactiveToo = false) => gameObject.GetComponentsInChildren<T>();
    }

    public class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();
        public int layer;
        string ownTag = "Untagged";
        public string tag { get => ownTag; set => ownTag = UnityEditorInternal.InternalEditorUtility.tags.Contains(value) ? value : throw new Exception("no tag " + value); }
        public bool activeInHierarchy = true;
        public readonly Transform transform;
        public GameObject Source;
        public GameObject(string name) { this.name = name; transform = AddComponent<Transform>(); }
        public T AddComponent<T>() where T : Component, new() { var made = new T { gameObject = this }; components.Add(made); return made; }
        public void Remove(Component component)
        {
            if (component is Rigidbody && GetComponent<Joint>() != null) throw new Exception("a joint depends on the Rigidbody");
            components.Remove(component);
        }
        public GameObject DeepCopy()
        {
            GameObject copy = CopyTree();
            Rigidbody[] before = GetComponentsInChildren<Rigidbody>(), after = copy.GetComponentsInChildren<Rigidbody>();
            foreach (Joint joint in copy.GetComponentsInChildren<Joint>()) joint.connectedBody = after[Array.IndexOf(before, joint.connectedBody)];
            return copy;
        }
        GameObject CopyTree()
        {
            var copy = new GameObject(name) { layer = layer, Source = Source, ownTag = ownTag };
            copy.transform.localPosition = transform.localPosition;
            copy.transform.localRotation = transform.localRotation;
            copy.transform.localScale = transform.localScale;
            copy.components.AddRange(components.Skip(1).Select(component => (Component)component.ShallowCopy()));
            foreach (Component component in copy.components) component.gameObject = copy;
            foreach (Transform child in transform.Children) child.gameObject.CopyTree().transform.SetParent(copy.transform, false);
            return copy;
        }
        public T[] GetComponents<T>() => components.OfType<T>().ToArray();
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>(bool inactiveToo = false) =>
            components.OfType<T>().Concat(transform.Children.SelectMany(child => child.gameObject.GetComponentsInChildren<T>())).ToArray();
    }

    public class Transform : Component
    {
        public readonly List<Transform> Children = new List<Transform>();
        public Transform parent;
        public Vector3 localPosition, localScale = Vector3.one;
        public Quaternion localRotation = Quaternion.identity;
        public Vector3 position => TransformPoint(Vector3.zero);
        public Quaternion rotation => parent == null ? localRotation : parent.rotation * localRotation;
        public Vector3 lossyScale => new Vector3(Stretch(1, 0, 0), Stretch(0, 1, 0), Stretch(0, 0, 1));
        float Stretch(float x, float y, float z) => (TransformPoint(new Vector3(x, y, z)) - position).magnitude;
        public Transform Find(string path) => path.Split('/').Aggregate(this, (at, name) => at?.Children.FirstOrDefault(child => child.name == name));
        public void SetParent(Transform next, bool worldPositionStays) { parent?.Children.Remove(this); parent = next; next?.Children.Add(this); }
        public Vector3 TransformPoint(Vector3 point)
        {
            Vector3 above = localPosition + localRotation * Vector3.Scale(localScale, point);
            return parent == null ? above : parent.TransformPoint(above);
        }
        public Vector3 InverseTransformPoint(Vector3 point) => Vector3.Scale(new Vector3(1 / localScale.x, 1 / localScale.y, 1 / localScale.z),
            Quaternion.Inverse(localRotation) * ((parent == null ? point : parent.InverseTransformPoint(point)) - localPosition));
    }

    public struct Bounds { public Vector3 center, size; public extern void Encapsulate(Bounds other); }
    public partial class Material : Object { }
    public class Renderer : Component { public bool enabled = true; public Bounds bounds; public Material[] sharedMaterials; }
    public class MeshRenderer : Renderer { }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public partial class Mesh : Object { public Vector3[] vertices; public int[] triangles; public Rendering.IndexFormat indexFormat; }
#if UNITY_6000_0_OR_NEWER
    public enum PhysicsMaterialCombine { Average, Multiply, Minimum, Maximum }
    public class PhysicsMaterial : Object { public float staticFriction = 0.6f, dynamicFriction = 0.6f, bounciness; public PhysicsMaterialCombine frictionCombine, bounceCombine; }
#else
    public enum PhysicMaterialCombine { Average, Multiply, Minimum, Maximum }
    public class PhysicMaterial : Object { public float staticFriction = 0.6f, dynamicFriction = 0.6f, bounciness; public PhysicMaterialCombine frictionCombine, bounceCombine; }
#endif
    public class Rigidbody : Component { public bool isKinematic; public float mass; public Vector3 centerOfMass, inertiaTensor; public Quaternion inertiaTensorRotation; }
    public class Joint : Component { public Rigidbody connectedBody; public Vector3 axis; public bool enablePreprocessing = true; }
    public class ConfigurableJoint : Joint { }
    public struct SoftJointLimit { public float limit; }
    public class CharacterJoint : Joint { public Vector3 swingAxis; public SoftJointLimit lowTwistLimit, highTwistLimit, swing1Limit, swing2Limit; public bool enableProjection; }
    public class Collider : Component { public bool enabled = true, isTrigger; public PhysicsMaterial sharedMaterial; }
    public class BoxCollider : Collider { public Vector3 center, size; }
    public class SphereCollider : Collider { public Vector3 center; public float radius; }
    public class CapsuleCollider : Collider { public Vector3 center; public float radius, height; public int direction; }
    public class MeshCollider : Collider { public bool convex; public Mesh sharedMesh; }
    public class CharacterController : Collider { public Vector3 center; public float radius = 0.5f, height = 2, stepOffset = 0.3f, slopeLimit = 45; }
    public class TerrainCollider : Collider { public TerrainData terrainData; }
    public class TerrainData
    {
        public Vector3 size;
        public float[,] Heights;
        public int heightmapResolution => Heights.GetLength(0);
        public float[,] GetHeights(int x, int y, int width, int height) => Heights;
        public bool[,] GetHoles(int x, int y, int width, int height) => new[,] { { true, true }, { true, false } };
    }
    public struct LOD { public Renderer[] renderers; }
    public class LODGroup : Component { public LOD[] Levels; public LOD[] GetLODs() => Levels; }
    public struct LayerMask
    {
        int bits;
        public static implicit operator int(LayerMask mask) => mask.bits;
        public static implicit operator LayerMask(int bits) => new LayerMask { bits = bits };
        public static string LayerToName(int layer) => layer == 4 ? "Water" : "";
    }
    namespace SceneManagement
    {
        public class Scene { public bool isLoaded = true; public GameObject[] Roots; public GameObject[] GetRootGameObjects() => Roots; }
        public static class SceneManager { public static Scene Open; public static int sceneCount => 1; public static Scene GetSceneAt(int index) => Open; }
    }
    public static class Debug { public static void LogWarning(object text) => Console.Error.WriteLine(text); public static void LogError(object text) => LogWarning(text); }
    namespace Rendering { public enum IndexFormat { UInt16, UInt32 } }

    public static class JsonUtility
    {
        public static T FromJson<T>(string json) =>
            (T)Read(new Queue<string>(Regex.Matches(json, @"""(?:[^""\\]|\\.)*""|[\[\]{}]|[^\s,:\[\]{}]+").Cast<Match>().Select(match => match.Value)), typeof(T));

        // Without a type, the value is skipped.
        static object Read(Queue<string> words, Type type)
        {
            string word = words.Dequeue();
            if (word == "[")
            {
                var items = new ArrayList();
                while (words.Peek() != "]") items.Add(Read(words, type?.GetElementType()));
                words.Dequeue();
                return type == null ? null : items.ToArray(type.GetElementType());
            }
            if (word != "{")
                return type == null ? null : type == typeof(string) ? Regex.Unescape(word.Substring(1, word.Length - 2)) : Convert.ChangeType(word, type, CultureInfo.InvariantCulture);
            object made = type == null ? null : Activator.CreateInstance(type);
            while ((word = words.Dequeue()) != "}")
            {
                var field = type?.GetField(word.Trim('"'));
                object value = Read(words, field?.FieldType);
                field?.SetValue(made, value);
            }
            return made;
        }
    }
}

namespace UnityEditorInternal
{
    using System.Linq;

    public static class InternalEditorUtility
    {
        public static string[] tags = { "Untagged", "Player" };
        public static void AddTag(string tag) => tags = tags.Append(tag).ToArray();
    }
}

namespace UnityEditor
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using Hitlab;
    using UnityEngine;
    using Object = UnityEngine.Object;

    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public static class Selection { public static string[] assetGUIDs; public static GameObject[] gameObjects; }
    public static class EditorUtility
    {
        public static string Chosen;
        public static extern string SaveFilePanel(string title, string directory, string name, string extension);
        public static string OpenFilePanel(string title, string directory, string extension) => Chosen;
    }
    public static class EditorPrefs { public static string GetString(string key, string fallback) => fallback; public static void SetString(string key, string value) { } }

    public static class AssetDatabase
    {
        public static readonly Dictionary<string, Object> All = new Dictionary<string, Object>();
        public static string GUIDToAssetPath(string guid) => guid;
        public static string[] FindAssets(string filter) => All.Keys.Where(path => filter == "t:" + All[path].GetType().Name).ToArray();
        public static T LoadAssetAtPath<T>(string path) where T : Object => All.ContainsKey(path) ? (T)All[path] : null;
        static readonly List<Object> stored = new List<Object>();
        public static string GenerateUniqueAssetPath(string path) => All.ContainsKey(path) ? GenerateUniqueAssetPath(path.Insert(path.LastIndexOf('.'), " 1")) : path;
        public static void CreateAsset(Object asset, string path) { All.Add(path, asset); AddObjectToAsset(asset, path); }
        public static void AddObjectToAsset(Object asset, string path) { asset.AssetPath = All.ContainsKey(path) ? path : throw new Exception("no asset at " + path); stored.Add(asset); }
        public static bool DeleteAsset(string path) { Relocate(path, null); BreakLostReferences(); return All.Remove(path); }
        public static string MoveAsset(string from, string to)
        {
            if (All.ContainsKey(to)) return "the destination exists";
            All[to] = All[from];
            All.Remove(from);
            Relocate(from, to);
            return "";
        }
        static void Relocate(string from, string to) { foreach (Object asset in stored.Where(each => each.AssetPath == from)) asset.AssetPath = to; }
        public static void BreakLostReferences()
        {
            foreach (Collider collider in All.Values.OfType<GameObject>().SelectMany(root => root.GetComponentsInChildren<Collider>()))
            {
                if (collider.sharedMaterial?.AssetPath == null) collider.sharedMaterial = null;
                if (collider is MeshCollider shape && shape.sharedMesh?.AssetPath == null) shape.sharedMesh = null;
            }
        }
        public static void SaveAssets() { }
    }

    public static class PrefabUtility
    {
        public static bool RefusesToSave;
        public static GameObject LoadPrefabContents(string path) => ((GameObject)AssetDatabase.All[path]).DeepCopy();
        public static void UnloadPrefabContents(GameObject root) { }
        public static void SaveAsPrefabAsset(GameObject root, string path) => AssetDatabase.All[path] = root.DeepCopy();
        public static void SaveAsPrefabAsset(GameObject root, string path, out bool success)
        {
            success = !RefusesToSave;
            if (success) SaveAsPrefabAsset(root, path);
            AssetDatabase.BreakLostReferences();
        }
        public static bool IsPartOfPrefabInstance(GameObject target) => target.Source != null;
        public static GameObject GetCorrespondingObjectFromOriginalSource(GameObject target) => target.Source;
        public static Object InstantiatePrefab(Object asset)
        {
            var source = (GameObject)asset;
            var instance = new GameObject(source.name) { Source = source };
            instance.transform.localPosition = source.transform.localPosition;
            instance.transform.localRotation = source.transform.localRotation;
            instance.transform.localScale = source.transform.localScale;
            return instance;
        }
    }

    static class Program
    {
        static GameObject OnlyPrefab() => (GameObject)AssetDatabase.All.Single(asset => asset.Key.EndsWith(".prefab")).Value;

        // Returns what a value becomes against a collider without a material, whose mode has the lowest priority.
        static float Combined(object mode, float own, float other) =>
            $"{mode}" == "Maximum" ? Math.Max(own, other) : $"{mode}" == "Minimum" ? Math.Min(own, other) : $"{mode}" == "Multiply" ? own * other : (own + other) / 2;

        // run FILE MODEL --then OTHER [--locked]: applies FILE and then OTHER, perhaps to a prefab that cannot be saved. Prints
        // the colliders, the error, and the project's assets.
        static void RunAgain(string[] arguments)
        {
            HitlabColliders.Apply(arguments[0]);
            PrefabUtility.RefusesToSave = arguments.Contains("--locked");
            string failure = "no error";
            try { HitlabColliders.Apply(arguments[3]); }
            catch (Exception error) { failure = error.Message; }
            Console.WriteLine(HitlabColliders.Describe(OnlyPrefab()).Replace("\n", "") + "\n" + failure);
            Console.WriteLine(string.Join(", ", AssetDatabase.All.Keys.OrderBy(path => path, StringComparer.Ordinal)));
        }

        // run FILE MODEL --bones LIST: as below, for a character whose prefab is posed, with a line about each collider and
        // joint. The list has a line for each node: its name, its parent, and its position and rotation at rest and in the pose.
        static void RunOnCharacter(string[] arguments, GameObject model)
        {
            var rows = System.IO.File.ReadAllLines(arguments[3]).Select(line => line.Split(' ')).ToArray();
            var prefab = (GameObject)PrefabUtility.InstantiatePrefab(model);
            AssetDatabase.All[System.IO.Path.ChangeExtension(arguments[1], ".prefab")] = prefab;
            var originals = rows.Select(row => new GameObject(row[0])).ToArray();
            var copies = originals.Select(original => (GameObject)PrefabUtility.InstantiatePrefab(original)).ToArray();
            foreach (var nodes in new[] { originals, copies })
            {
                for (int i = 0; i < rows.Length; ++i)
                {
                    float[] n = rows[i].Skip(nodes == copies ? 9 : 2).Select(word => float.Parse(word, CultureInfo.InvariantCulture)).ToArray();
                    int parent = int.Parse(rows[i][1]);
                    nodes[i].transform.SetParent((parent >= 0 ? nodes[parent] : nodes == copies ? prefab : model).transform, false);
                    nodes[i].transform.localPosition = new Vector3(n[0], n[1], n[2]);
                    nodes[i].transform.localRotation = new Quaternion(n[3], n[4], n[5], n[6]);
                }
            }
            HitlabColliders.Apply(arguments[0]);
            HitlabColliders.Apply(arguments[0]);
            prefab = OnlyPrefab();
            Console.WriteLine(HitlabColliders.Describe(prefab).Replace("\n", ""));
            foreach (Collider part in prefab.GetComponentsInChildren<Collider>())
                Console.WriteLine($"{(part.isTrigger ? "trigger" : "solid")} {part.name} on {part.transform.parent.parent.name}, {part.gameObject.tag}");
            foreach (CharacterJoint joint in prefab.GetComponentsInChildren<CharacterJoint>())
                Console.WriteLine(FormattableString.Invariant(
                    $"joint {joint.name} {joint.connectedBody.name} {joint.GetComponent<Rigidbody>().mass} {joint.axis.x} {joint.lowTwistLimit.limit} {joint.highTwistLimit.limit} {joint.swing2Limit.limit}"));
        }

        // run FILE MODEL NODE... --open PROGRAM: builds the level of FILE, adds what no export has, and opens that scene in PROGRAM.
        static void OpenScene(string[] arguments)
        {
            HitlabColliders.Apply(arguments[0]);
            var others = new[] { "Hero \"1\"", "Land", "Zone", "Rock", "Far" }.Select(name => new GameObject(name)).ToArray();
            others[0].AddComponent<CharacterController>().radius = 0.4f;
            others[0].transform.localPosition = new Vector3(-101, 5, 1);
            others[1].AddComponent<TerrainCollider>().terrainData = new TerrainData { size = new Vector3(20, 10, 40), Heights = new[,] { { 0, 0.1f, 0 }, { 0.2f, 0, 0 }, { 0, 0, 0 } } };
            others[1].transform.localPosition = new Vector3(-110, 0, 0);
            var zone = others[2].AddComponent<SphereCollider>();
            zone.isTrigger = true;
            zone.radius = 500;
            var sheet = new Mesh { vertices = new[] { Vector3.zero, new Vector3(0, 0, 9), new Vector3(9, 0, 0) }, triangles = new[] { 0, 1, 2 } };
            foreach (GameObject drawn in others.Skip(3)) drawn.AddComponent<MeshFilter>().sharedMesh = sheet;
            others[3].AddComponent<LODGroup>().Levels = others.Skip(3).Select(each => new LOD { renderers = new Renderer[] { each.AddComponent<MeshRenderer>() } }).ToArray();
            others[3].AddComponent<MeshCollider>().sharedMesh = sheet;
            others[3].transform.localPosition = new Vector3(200, 3, 0);
            others[3].layer = 4;
            UnityEngine.SceneManagement.SceneManager.Open = new UnityEngine.SceneManagement.Scene { Roots = others.Append(OnlyPrefab()).ToArray() };
            EditorUtility.Chosen = arguments.Last();
            HitlabScene.Open();
        }

        // run FILE MODEL [NODE...]: applies FILE twice in a project with that model, and prints the prefab's colliders, and
        // then a line about each of its bodies. A model without nodes is turned and scaled as Unity imports one from Blender,
        // and has a prefab whose root was then moved by 10 along X.
        static void Main(string[] arguments)
        {
            var model = new GameObject("model");
            AssetDatabase.All[arguments[1]] = model;
            if (arguments.Contains("--bones"))
            {
                RunOnCharacter(arguments, model);
                return;
            }
            if (arguments.Contains("--then"))
            {
                RunAgain(arguments);
                return;
            }
            foreach (string name in arguments.Skip(2).TakeWhile(word => word != "--open"))
            {
                var node = new GameObject(name);
                node.AddComponent<MeshFilter>().sharedMesh = new Mesh { triangles = new int[0] };
                node.AddComponent<MeshRenderer>();
                node.transform.SetParent(model.transform, false);
            }
            if (arguments.Contains("--open"))
            {
                OpenScene(arguments);
                return;
            }
            if (arguments.Length == 2)
            {
                model.transform.localPosition = new Vector3(1, 2, 3);
                model.transform.localRotation = new Quaternion(-0.6f, 0, 0, 0.8f);
                model.transform.localScale = Vector3.one * 100;
                var moved = (GameObject)PrefabUtility.InstantiatePrefab(model);
                moved.transform.localPosition += new Vector3(10, 0, 0);
                AssetDatabase.All[System.IO.Path.ChangeExtension(arguments[1], ".prefab")] = moved;
            }
            HitlabColliders.Apply(arguments[0]);
            HitlabColliders.Apply(arguments[0]);
            var root = OnlyPrefab();
            Console.WriteLine(HitlabColliders.Describe(root).Replace("\n", ""));
            Console.WriteLine(root.GetComponentsInChildren<MeshFilter>().Length + " meshes");
            foreach (Rigidbody body in root.GetComponentsInChildren<Rigidbody>())
            {
                Collider part = body.gameObject.GetComponentsInChildren<Collider>()[0];
                Vector3 center = body.transform.position + body.transform.rotation * body.centerOfMass;
                var material = part.sharedMaterial;
                float friction = Combined(material.frictionCombine, material.dynamicFriction, 0.6f), bounce = Combined(material.bounceCombine, material.bounciness, 0);
                Console.WriteLine(FormattableString.Invariant(
                    $"{body.mass:F1} kg at {center.x:F2} {center.y:F2} {center.z:F2}, layer {part.gameObject.layer}, friction {friction}, bounce {bounce}"));
            }
        }
    }
}
