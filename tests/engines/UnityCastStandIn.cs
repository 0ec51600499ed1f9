// What ThrowPreview.cs uses of Unity beyond UnityStandIn.cs. Its sphere cast knows boxes and balls, shares no code with
// hitlab's, and follows Unity's documentation: it gives floats, and does not see a collider that it starts out touching.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public partial struct Vector3
    {
        public static Vector3 right => new Vector3(1, 0, 0);
        public Vector3 normalized => magnitude > 1e-5f ? this / magnitude : zero;
        public static Vector3 ClampMagnitude(Vector3 a, float most) => a.magnitude > most ? a * (most / a.magnitude) : a;
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 operator -(Vector3 a) => a * -1;
        public static Vector3 operator /(Vector3 a, float b) => new Vector3(a.x / b, a.y / b, a.z / b);
    }

    public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
    public struct Color { public Color(float r, float g, float b, float a) { } }
    public struct Matrix4x4 { public static Matrix4x4 identity => new Matrix4x4(); }
    public struct RaycastHit { public float distance; public Vector3 point, normal; public Collider collider; }
    public enum QueryTriggerInteraction { Ignore }
    public class ExecuteAlways : Attribute { }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string title) { } }
    public class MinAttribute : Attribute { public MinAttribute(float least) { } }
    public class MonoBehaviour : Component { }
    public class Camera : Component { public static Camera main; }
    public class Shader : Object { public static Shader Find(string name) => new Shader(); }
    public partial class Material { public Color color; public Material(Shader shader) { } }
    public static class Mathf { public static float Max(float a, float b) => Math.Max(a, b); public static float Min(float a, float b) => Math.Min(a, b); }
    public static class Graphics { public static Mesh Drawn; public static void DrawMesh(Mesh mesh, Matrix4x4 place, Material material, int layer) => Drawn = mesh; }

    public partial class Mesh
    {
        public Vector2[] uv;
        public void Clear() { vertices = new Vector3[0]; uv = new Vector2[0]; triangles = new int[0]; }
        public void SetVertices(List<Vector3> list) => vertices = list.ToArray();
        public void SetUVs(int channel, List<Vector2> list) => uv = list.ToArray();
        public void SetTriangles(List<int> list, int submesh) => triangles = list.ToArray();
    }

    // A box that is rotated about Z, and rounded by the radius `rounding`.
    public class Solid
    {
        public double[] center, half;
        public double turn, rounding;
        public int layer;
        SolidCollider made;
        public Collider Collider()
        {
            if (made == null) (made = new GameObject("solid").AddComponent<SolidCollider>()).solid = this;
            return made;
        }

        static double[] Turned(double[] v, double angle) =>
            new[] { v[0] * Math.Cos(angle) - v[1] * Math.Sin(angle), v[0] * Math.Sin(angle) + v[1] * Math.Cos(angle), v[2] };

        // Returns the offset from the nearest point of the box.
        public double[] Offset(double[] point) => Turned(
            Turned(point.Zip(center, (p, c) => p - c).ToArray(), -turn).Zip(half, (p, h) => p - Math.Max(-h, Math.Min(h, p))).ToArray(), turn);
    }

    public class SolidCollider : Collider { public Solid solid; }

    public static class Physics
    {
        public static bool queriesHitBackfaces;
        public static Solid[] Solids;
        // A real engine also takes a gap this small for touching.
        public static double Slop;

        static double Dot(double[] a, double[] b) => a.Zip(b, (x, y) => x * y).Sum();
        static Vector3 Floats(IEnumerable<double> v) => new Vector3((float)v.First(), (float)v.ElementAt(1), (float)v.Last());

        public static Collider[] OverlapSphere(Vector3 center, float radius, int layers, QueryTriggerInteraction triggers) =>
            Solids.Where(solid => (layers >> solid.layer & 1) != 0 && Floats(solid.Offset(new double[] { center.x, center.y, center.z })).magnitude < solid.rounding + radius)
                  .Select(solid => solid.Collider()).ToArray();

        public static bool ComputePenetration(SphereCollider ball, Vector3 center, Quaternion turn, Collider other, Vector3 otherPlace, Quaternion otherTurn,
                                              out Vector3 direction, out float depth)
        {
            Solid solid = ((SolidCollider)other).solid;
            Vector3 offset = Floats(solid.Offset(new double[] { center.x, center.y, center.z }));
            direction = offset.normalized;
            depth = ball.radius + (float)solid.rounding - offset.magnitude;
            return depth > 0;
        }

        public static bool SphereCast(Vector3 origin, float radius, Vector3 direction, out RaycastHit hit, float reach, int layers, QueryTriggerInteraction triggers)
        {
            double[] from = { origin.x, origin.y, origin.z }, way = { direction.x, direction.y, direction.z };
            hit = new RaycastHit { distance = float.PositiveInfinity };
            foreach (Solid solid in Solids.Where(each => (layers >> each.layer & 1) != 0))
            {
                // The distance to a convex solid is convex along a line, so Newton's steps never pass the contact.
                for (double along = 0; along <= Math.Min(reach, hit.distance);)
                {
                    double[] center = from.Zip(way, (p, d) => p + d * along).ToArray(), offset = solid.Offset(center);
                    double away = Math.Sqrt(Dot(offset, offset)), gap = away - solid.rounding - radius, closing = -Dot(offset, way) / away;
                    if (gap < 1e-12 && along > 0)
                    {
                        hit = new RaycastHit { distance = (float)along, collider = solid.Collider(), normal = Floats(offset.Select(x => x / away)),
                                               point = Floats(center.Zip(offset, (p, x) => p - x / away * radius)) };
                    }
                    if (gap < 1e-12 || closing <= 0 || (along == 0 && gap < Slop)) break;
                    along += gap / closing;
                }
            }
            return hit.distance <= reach;
        }
    }

    // run SOLIDS SLOP: runs one frame of the preview among the solids in that JSON, and prints what it made as JSON.
    static class PreviewProgram
    {
        static string List<T>(IEnumerable<T> items, Func<T, object> show) =>
            "[" + string.Join(",", items.Select(item => Convert.ToString(show(item), CultureInfo.InvariantCulture))) + "]";
        static string Points(IEnumerable<Vector3> points) => List(points, v => List(new double[] { v.x, v.y, v.z }, x => x));

        static void Main(string[] arguments)
        {
            Physics.Solids = JsonUtility.FromJson<Solid[]>(arguments[0]);
            Physics.Slop = double.Parse(arguments[1], CultureInfo.InvariantCulture);
            var preview = new GameObject("preview").AddComponent<ThrowPreview>();
            foreach (string message in new[] { "OnEnable", "LateUpdate", "LateUpdate" })
                typeof(ThrowPreview).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(preview, null);
            Mesh mesh = Graphics.Drawn;
            Console.WriteLine($"{{\"points\": {Points(preview.Points)}, \"contacts\": {Points(preview.Contacts.Select(hit => hit.point))}, " +
                              $"\"vertices\": {Points(mesh.vertices)}, \"uvs\": {List(mesh.uv, uv => List(new[] { uv.x, uv.y }, x => x))}, " +
                              $"\"triangles\": {List(mesh.triangles, i => i)}}}");
        }
    }
}
