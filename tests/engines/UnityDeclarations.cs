// The signatures of Unity that HitlabColliders.cs uses, so that it can be compiled without Unity.
#pragma warning disable 626, 824
using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public extern float magnitude { get; }
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
        public static extern Vector3 operator -(Vector3 a, Vector3 b);
        public static extern Vector3 operator *(Vector3 a, float b);
    }
    public struct Quaternion { public float x, y, z, w; public static extern Vector3 operator *(Quaternion q, Vector3 v); }
    public struct Bounds { public Vector3 center, size; public extern void Encapsulate(Bounds other); }
    public class Object { public string name; public static extern void DestroyImmediate(Object target); }
    public class Component : Object { public Transform transform; public GameObject gameObject; }
    public class GameObject : Object
    {
        public int layer;
        public Transform transform;
        public extern GameObject(string name);
        public extern T AddComponent<T>() where T : Component;
        public extern T[] GetComponentsInChildren<T>();
    }
    public class Transform : Component
    {
        public Vector3 localPosition, lossyScale;
        public Quaternion localRotation, rotation;
        public extern Transform Find(string name);
        public extern void SetParent(Transform parent, bool worldPositionStays);
        public extern Vector3 TransformPoint(Vector3 point);
    }
    public class Renderer : Component { public Bounds bounds; }
    public class Collider : Component { public bool enabled, isTrigger; }
    public class BoxCollider : Collider { public Vector3 center, size; }
    public class SphereCollider : Collider { public Vector3 center; public float radius; }
    public class CapsuleCollider : Collider { public Vector3 center; public float radius, height; public int direction; }
    public class MeshCollider : Collider { public bool convex; public Mesh sharedMesh; }
    public class Mesh : Object { public Vector3[] vertices; public int[] triangles; public Rendering.IndexFormat indexFormat; }
    public static class JsonUtility { public static extern T FromJson<T>(string json); }
    public static class Debug { public static extern void LogWarning(object message); public static extern void LogError(object message); }
    namespace Rendering { public enum IndexFormat { UInt16, UInt32 } }
}

namespace UnityEditor
{
    using UnityEngine;

    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public static class Selection { public static string[] assetGUIDs; public static GameObject[] gameObjects; }
    public static class EditorUtility { public static extern string SaveFilePanel(string title, string directory, string name, string extension); }
    public static class AssetDatabase
    {
        public static extern string GUIDToAssetPath(string guid);
        public static extern string[] FindAssets(string filter);
        public static extern T LoadAssetAtPath<T>(string path) where T : Object;
        public static extern void CreateAsset(Object asset, string path);
        public static extern void AddObjectToAsset(Object asset, string path);
        public static extern bool DeleteAsset(string path);
        public static extern void SaveAssets();
    }
    public static class PrefabUtility
    {
        public static extern GameObject LoadPrefabContents(string path);
        public static extern void UnloadPrefabContents(GameObject root);
        public static extern GameObject SaveAsPrefabAsset(GameObject root, string path);
        public static extern Object InstantiatePrefab(Object asset);
    }
}
