// Puts colliders from hitlab on prefabs, and writes a prefab's colliders out for hitlab to grade.
// Its commands are in the Project window's menu, under hitlab. MIT licence, like hitlab.
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

public static class HitlabColliders
{
    // The child that holds what this script made. Nothing else is ever replaced.
    const string HolderName = "hitlab colliders";

    [Serializable]
    public class Part
    {
        public string name, type;
        public Vector3 position, size;
        public Quaternion rotation;
        public float radius, height;
        public Vector3[] vertices;
        public int[] triangles;
    }

    [Serializable]
    public class Body
    {
        public string name;
        public bool hasBounds;
        public Vector3 boundsCenter, boundsSize;
        public Part[] parts;
    }

    [Serializable]
    public class ColliderFile
    {
        public string format;
        public Body unity;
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

    // Finds the prefab of the file's model by its name, or makes one from the model.
    public static void Apply(string file)
    {
        string text = File.ReadAllText(file);
        if (!text.Contains("hitlab-collider")) return;
        Body body = JsonUtility.FromJson<ColliderFile>(text).unity;
        if (body == null || body.parts == null || body.parts.Length == 0) throw new Exception("export it with --to unity");

        string folder = Path.GetDirectoryName(file).Replace('\\', '/');
        string prefabPath = FindAsset(body.name, "t:Prefab", folder) ?? MakePrefab(body.name, folder);
        GameObject root = PrefabUtility.LoadPrefabContents(prefabPath);
        try
        {
            Transform old = root.transform.Find(HolderName);
            if (old != null) UnityEngine.Object.DestroyImmediate(old.gameObject);
            WarnIfBoundsDiffer(root, body, file);

            // An imported model's root often carries a turn, a scale and a pivot. The parts are in the space outside it.
            var holder = new GameObject(HolderName) { layer = root.layer };
            holder.transform.SetParent(root.transform, true);
            string meshPath = Path.ChangeExtension(prefabPath, null) + " hitlab meshes.asset";
            AssetDatabase.DeleteAsset(meshPath);
            foreach (Part part in body.parts) AddPart(holder, part, meshPath);
            PrefabUtility.SaveAsPrefabAsset(root, prefabPath);
        }
        finally { PrefabUtility.UnloadPrefabContents(root); }
    }

    // One in the same folder is preferred.
    static string FindAsset(string name, string filter, string folder)
    {
        var paths = AssetDatabase.FindAssets(filter).Select(guid => AssetDatabase.GUIDToAssetPath(guid))
            .Where(path => Path.GetFileNameWithoutExtension(path) == name && (filter == "t:Prefab") == path.EndsWith(".prefab")).ToList();
        var beside = paths.Where(path => Path.GetDirectoryName(path).Replace('\\', '/') == folder).ToList();
        if (beside.Count == 0 && paths.Count > 1) throw new Exception("several assets are called " + name + "; move the file beside the right one");
        return beside.Concat(paths).FirstOrDefault();
    }

    static string MakePrefab(string name, string folder)
    {
        string modelPath = FindAsset(name, "t:Model", folder);
        if (modelPath == null) throw new Exception("there is no prefab or model called " + name);
        string prefabPath = Path.ChangeExtension(modelPath, ".prefab");
        var instance = (GameObject)PrefabUtility.InstantiatePrefab(AssetDatabase.LoadAssetAtPath<GameObject>(modelPath));
        PrefabUtility.SaveAsPrefabAsset(instance, prefabPath);
        UnityEngine.Object.DestroyImmediate(instance);
        return prefabPath;
    }

    static void WarnIfBoundsDiffer(GameObject root, Body body, string file)
    {
        Renderer[] renderers = root.GetComponentsInChildren<Renderer>();
        if (!body.hasBounds || renderers.Length == 0) return;
        Bounds bounds = renderers[0].bounds;
        foreach (Renderer renderer in renderers) bounds.Encapsulate(renderer.bounds);
        if ((bounds.center - body.boundsCenter).magnitude + (bounds.size - body.boundsSize).magnitude < 0.05f * body.boundsSize.magnitude) return;
        Debug.LogWarning("hitlab: " + file + " was made for a model of size " + body.boundsSize + " at " + body.boundsCenter + ", but Unity imports it with size " +
                         bounds.size + " at " + bounds.center + ". Check its Scale Factor, or export with --unit-scale.");
    }

    static void AddPart(GameObject holder, Part part, string meshPath)
    {
        var child = new GameObject(part.name) { layer = holder.layer };
        child.transform.SetParent(holder.transform, false);
        child.transform.localPosition = part.position;
        child.transform.localRotation = part.rotation;
        if (part.type == "box") child.AddComponent<BoxCollider>().size = part.size;
        else if (part.type == "sphere") child.AddComponent<SphereCollider>().radius = part.radius;
        else if (part.type == "capsule")
        {
            var capsule = child.AddComponent<CapsuleCollider>();
            capsule.direction = 1;
            capsule.radius = part.radius;
            capsule.height = part.height;
        }
        else
        {
            var mesh = new Mesh { name = part.name, indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 };
            mesh.vertices = part.vertices;
            mesh.triangles = part.triangles;
            if (File.Exists(meshPath)) AssetDatabase.AddObjectToAsset(mesh, meshPath);
            else AssetDatabase.CreateAsset(mesh, meshPath);
            var collider = child.AddComponent<MeshCollider>();
            collider.convex = part.type == "hull";
            collider.sharedMesh = mesh;
        }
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

    // As a collider file, in hitlab's axes. Triggers are left out.
    public static string Describe(GameObject root)
    {
        var parts = root.GetComponentsInChildren<Collider>().Where(collider => collider.enabled && !collider.isTrigger).Select(collider => DescribePart(collider));
        return "{\"format\": \"hitlab-collider\", \"version\": 1, \"parts\": [\n  " + string.Join(",\n  ", parts.Where(part => part != null)) + "\n]}\n";
    }

    static string DescribePart(Collider collider)
    {
        Transform at = collider.transform;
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
            // Mirroring X turns triangles over, unless the object's own scale has done so already.
            int second = at.lossyScale.x * at.lossyScale.y * at.lossyScale.z < 0 ? 1 : 2;
            int[] indices = shape.sharedMesh.triangles;
            var triangles = new List<string>();
            for (int i = 0; i < indices.Length; i += 3) triangles.Add("[" + indices[i] + ", " + indices[i + second] + ", " + indices[i + 3 - second] + "]");
            return "{\"type\": \"mesh\", " + vertices + ", \"triangles\": [" + string.Join(", ", triangles) + "]}";
        }
        Debug.LogWarning("hitlab: left out the " + collider.GetType().Name + " on " + collider.name);
        return null;
    }

    static string Number(float value) => value.ToString("R", CultureInfo.InvariantCulture);
    static string List(params float[] values) => "[" + string.Join(", ", values.Select(value => Number(value))) + "]";
    static string Point(Vector3 point) => List(-point.x, point.y, point.z);
}
#endif
