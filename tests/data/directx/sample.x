xof 0303txt 0032
Frame part {
  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, -1,-1,0.5,1;; }
  Mesh { 3; 0;0;0;, 0;3;0;, 3;0;0;; 1; 3;0,1,2;;
    MeshNormals { 1; 0;0;-1;; 1; 3;0,0,0;; }
    MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
    MeshMaterialList { 1; 1; 0;; Material { 1;0;0;1;; 8; 1;1;1;; 0;0;0;; TextureFilename { "dot.tga"; } } }
    SkinWeights { "part"; 1; 0; 1.0; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }
  }
}
AnimationSet slide { Animation { { part } AnimationKey { 2; 2; 0;3;0,0,0;;, 9;3;1,0,0;;; } } }
